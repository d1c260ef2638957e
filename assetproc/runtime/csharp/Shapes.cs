namespace AssetProc
{
    using System;
    using AssetProc.Internal;
    using Microsoft.Xna.Framework;

    /// <summary>A 2D shape, in pixels from its frame's Origin, with x pointing right and y down.</summary>
    public class FrameShape
    {
        /// <summary>How the shape was made, such as "hull" or "circle". Later releases may add names.</summary>
        public readonly string Method;
        /// <summary>Box, Circle and Centroid are null if nothing is solid.</summary>
        public readonly Box2? Box;
        public readonly Circle? Circle;
        public readonly Vector2[] Hull;
        /// <summary>The convex pieces to collide with. Do not modify them.</summary>
        public readonly Vector2[][] Polygons;
        public readonly float Area;
        public readonly Vector2? Centroid;
        /// <summary>The shape's edge, for chain shapes. Null if its Method always makes one convex polygon.</summary>
        public readonly Outline[] Outlines;
        public readonly bool? Convex;
        /// <summary>
        /// "circle" or "capsule" if the true shape is the Circle or the Capsule, which Polygons only approximate.
        /// Otherwise null.
        /// </summary>
        public readonly string Primitive;
        public readonly Capsule2? Capsule;
        /// <summary>Null unless a physics key was set.</summary>
        public readonly ShapePhysics Physics;

        // For a primitive, Core is one ring that holds the circle's centre or the capsule's two ends. Otherwise null.
        internal readonly Vector2[][] Core;
        internal readonly double Radius;
        // The shape's greatest distance from the origin. Circle cannot be used, because it bounds only the pixels.
        internal readonly double BoundingRadius;

        internal FrameShape(Node node)
        {
            Method = node["method"].Text();
            Box = node["box"].OrNull<Box2?>(item => new Box2(item));
            Circle = node["circle"].OrNull<Circle?>(item => new Circle(item));
            Hull = node["hull"].Ring();
            Polygons = node["polygons"].List(item => item.Ring());
            Area = node["area"].Float();
            Centroid = node["centroid"].OrNull<Vector2?>(item => item.Point2());
            Outlines = node.OrNull("outlines", items => items.List(item => new Outline(item)));
            Convex = node.OrNull<bool?>("convex", item => item.Bool());
            Primitive = node.OrNull("primitive", item => item.Text());
            Capsule = node.OrNull<Capsule2?>("capsule", item => new Capsule2(item));
            Physics = node.OrNull("physics", item => new ShapePhysics(item));

            if (Primitive == "circle" && Circle.HasValue)
            {
                Core = new[] { new[] { Circle.Value.Center } };
                Radius = Circle.Value.Radius;
            }
            else if (Primitive == "capsule" && Capsule.HasValue)
            {
                Core = new[] { new[] { Capsule.Value.A, Capsule.Value.B } };
                Radius = Capsule.Value.Radius;
            }
            BoundingRadius = Math.Max(MaxDistance(Polygons), Core == null ? 0 : MaxDistance(Core) + Radius);
        }

        static double MaxDistance(Vector2[][] rings)
        {
            double farthest = 0;
            foreach (Vector2[] ring in rings)
            {
                foreach (Vector2 point in ring) farthest = Math.Max(farthest, Collision.Length(point.X, point.Y));
            }
            return farthest;
        }
    }

    /// <summary>A shape's physics settings, for the game's engine. A field is null if it was not set.</summary>
    public sealed class ShapePhysics
    {
        public readonly bool? Sensor, OneWay;
        public readonly float? Friction, Restitution, Density;
        public readonly long? Category, CollidesWith;

        internal ShapePhysics(Node node)
        {
            Sensor = node.OrNull<bool?>("sensor", item => item.Bool());
            OneWay = node.OrNull<bool?>("one_way", item => item.Bool());
            Friction = node.OrNull<float?>("friction", item => item.Length());
            Restitution = node.OrNull<float?>("restitution", item => item.Length());
            Density = node.OrNull<float?>("density", item => item.Length());
            Category = node.OrNull<long?>("category", item => item.Bits());
            CollidesWith = node.OrNull<long?>("collides_with", item => item.Bits());
        }
    }

    /// <summary>The boundary of one island: a clockwise outer ring, and an anticlockwise ring for each hole.</summary>
    public sealed class Outline
    {
        public readonly Vector2[] Outer;
        public readonly Vector2[][] Holes;

        internal Outline(Node node)
        {
            Outer = node["outer"].Ring();
            Holes = node["holes"].List(hole => hole.Ring());
        }
    }

    /// <summary>An axis-aligned rectangle. A Rectangle converts to one implicitly.</summary>
    public struct Box2
    {
        public readonly Vector2 Min, Max;

        public Box2(Vector2 min, Vector2 max)
        {
            Min = min;
            Max = max;
        }

        public Box2(float x, float y, float width, float height)
            : this(new Vector2(x, y), new Vector2(x + width, y + height)) { }

        internal Box2(Node node) : this(node["min"].Point2(), node["max"].Point2()) { }

        public static implicit operator Box2(Rectangle rect)
        {
            return new Box2(rect.X, rect.Y, rect.Width, rect.Height);
        }
    }

    public struct Circle
    {
        public readonly Vector2 Center;
        public readonly float Radius;

        public Circle(Vector2 center, float radius)
        {
            Center = center;
            Radius = radius;
        }

        internal Circle(Node node) : this(node["center"].Point2(), node["radius"].Length()) { }
    }

    /// <summary>A 2D capsule: every point within Radius of the segment from A to B.</summary>
    public struct Capsule2
    {
        public readonly Vector2 A, B;
        public readonly float Radius;

        internal Capsule2(Node node)
        {
            A = node["a"].Point2();
            B = node["b"].Point2();
            Radius = node["radius"].Length();
        }
    }
}

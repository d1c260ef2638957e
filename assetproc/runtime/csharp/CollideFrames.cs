namespace AssetProc
{
    using System;
    using AssetProc.Internal;
    using Microsoft.Xna.Framework;

    /// <summary>The point where a ray first hits a 2D shape, in world space.</summary>
    public struct Hit2
    {
        public readonly float Distance;
        public readonly Vector2 Point;
        /// <summary>The surface's normal, which has a length of 1 and faces the ray.</summary>
        public readonly Vector2 Normal;
        /// <summary>The level's shape that was hit, or null for RaycastFrame.</summary>
        public readonly MapShape Shape;

        internal Hit2(double distance, Vec point, Vec normal, MapShape shape)
        {
            Distance = (float)distance;
            Point = point.Rounded2();
            Normal = normal.Rounded2();
            Shape = shape;
        }
    }

    /// <summary>Collision tests for a game loop. They are thread-safe, and only PlacePolygons allocates.</summary>
    public static partial class Collision
    {
        /// <summary>
        /// Returns the polygons of a frame or a named shape in world space. Mirroring does not change their winding.
        /// </summary>
        public static Vector2[][] PlacePolygons(FrameShape frame, Placement placement)
        {
            var placed = new Vector2[frame.Polygons.Length][];
            for (int i = 0; i < placed.Length; i++)
            {
                placed[i] = new Vector2[frame.Polygons[i].Length];
                for (int j = 0; j < placed[i].Length; j++)
                {
                    double x, y;
                    placement.Vertex(frame.Polygons[i], j, out x, out y);
                    placed[i][j] = new Vector2((float)x, (float)y);
                }
            }
            return placed;
        }

        /// <summary>
        /// Returns whether two frames or named shapes overlap by more than touching. The push is the shortest move of
        /// the first shape that separates the most deeply overlapping polygons, or zero. Circles and capsules are
        /// tested as truly round, unless their scale is non-uniform.
        /// </summary>
        public static bool CollideFrames(FrameShape a, Placement atA, FrameShape b, Placement atB, out Vector2 push)
        {
            push = new Vector2(0, 0);
            double reach = a.BoundingRadius * atA.MaxScale + b.BoundingRadius * atB.MaxScale;
            double touch = Piece2.Touch * Math.Min(atA.MinScale, atB.MinScale);
            if (!(Length(atA.X - atB.X, atA.Y - atB.Y) < reach) || touch == 0) return false;

            double deepest = touch;
            Body2 ours = Body2.Of(a, atA), theirs = Body2.Of(b, atB);
            for (int i = 0; i < ours.Count; i++)
            {
                Piece2 piece = ours[i];
                for (int j = 0; j < theirs.Count && !piece.IsEmpty; j++)
                {
                    Piece2 other = theirs[j];
                    Overlap overlap;
                    if (other.IsEmpty || !piece.SmallestOverlap(ref other, deepest, out overlap)) continue;
                    deepest = overlap.Depth;
                    push = new Vector2((float)(overlap.X * deepest), (float)(overlap.Y * deepest));
                }
            }
            return deepest > touch;
        }

        /// <summary>Returns whether a point is inside a frame or a named shape, or on its edge.</summary>
        public static bool CollidePoint(FrameShape frame, Placement placement, Vector2 point)
        {
            var target = new Target2(frame, placement);
            Vec at = Body2.Checked(point, "the point");
            double touch = Piece2.TouchAt(new Bounds2(at), target.Scale);
            for (var near = new Nearby(ref target, new Bounds2(at).Grown(touch)); near.Next(ref target); )
            {
                if (near.Piece.Contains(at, touch)) return true;
            }
            return false;
        }

        /// <summary>
        /// Returns whether a rectangle overlaps a frame or a named shape by more than touching. The push is the
        /// shortest move that takes the rectangle out of the whole shape, or zero.
        /// </summary>
        public static bool CollideRect(FrameShape frame, Placement placement, Box2 rect, out Vector2 push)
        {
            return new PushSearch(new Target2(frame, placement), Body2.Of(rect), new Vec()).Shortest(out push);
        }

        /// <summary>Does the same as CollideRect for a circle.</summary>
        public static bool CollideCircle(
            FrameShape frame, Placement placement, Vector2 center, float radius, out Vector2 push)
        {
            Body2 circle = Body2.Of(new Circle(center, radius));
            return new PushSearch(new Target2(frame, placement), circle, new Vec()).Shortest(out push);
        }

        /// <summary>
        /// Returns the nearest hit on a frame or a named shape, or null. A ray that starts inside hits at distance 0.
        /// Throws ArgumentException if the direction is zero, or for NaN.
        /// </summary>
        public static Hit2? RaycastFrame(
            FrameShape frame, Placement placement, Vector2 origin, Vector2 direction,
            float maxDistance = float.PositiveInfinity)
        {
            return RaySearch2.Cast(new Target2(frame, placement), origin, direction, maxDistance);
        }

        internal static double Length(double x, double y)
        {
            return Math.Sqrt(x * x + y * y);
        }
    }
}

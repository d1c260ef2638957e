namespace AssetProc
{
    using System;
    using Microsoft.Xna.Framework;

    /// <summary>Collision tests for a game loop. They are thread-safe, and only PlacePolygons allocates.</summary>
    public static partial class Collision
    {
        // An overlap up to this many of the art's pixels counts as only touching. Without it, rounding would leave two
        // frames still colliding after they were pushed apart.
        const double Touch = 1.0 / 1024;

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
            double touch = Touch * Math.Min(atA.MinScale, atB.MinScale);
            if (!(Length(atA.X - atB.X, atA.Y - atB.Y) < reach) || touch == 0) return false;

            double radiusA, radiusB, deepest = touch;
            Vector2[][] ours = Rings(a, ref atA, out radiusA), theirs = Rings(b, ref atB, out radiusB);
            foreach (Vector2[] ring in ours)
            {
                foreach (Vector2[] other in theirs)
                {
                    var contact = new Contact(radiusA + radiusB, deepest);
                    if (!FindOverlap(ring, ref atA, other, ref atB, ref contact)) continue;
                    deepest = contact.Depth;
                    push = new Vector2((float)(contact.X * deepest), (float)(contact.Y * deepest));
                }
            }
            return deepest > touch;
        }

        internal static double Length(double x, double y)
        {
            return Math.Sqrt(x * x + y * y);
        }

        // Returns a shape's polygons and a radius of 0, or else a circle's or capsule's core and its world radius.
        static Vector2[][] Rings(FrameShape shape, ref Placement at, out double radius)
        {
            bool round = shape.Core != null && at.MinScale == at.MaxScale;
            radius = round ? shape.Radius * at.MinScale : 0;
            return round ? shape.Core : shape.Polygons;
        }

        // The separating-axis test. Returns false as soon as some axis overlaps by no more than MinDepth.
        static bool FindOverlap(
            Vector2[] ring, ref Placement at, Vector2[] other, ref Placement otherAt, ref Contact contact)
        {
            if (ring.Length == 0 || other.Length == 0) return false;
            if (!TryEdges(other, ref otherAt, ring, ref at, 1, ref contact)) return false;
            if (!TryEdges(ring, ref at, other, ref otherAt, -1, ref contact)) return false;
            if (contact.Radius == 0) return true;

            // A round end also needs the axes that run between two vertices.
            for (int i = 0; i < ring.Length; i++)
            {
                for (int j = 0; j < other.Length; j++)
                {
                    double x, y, fromX, fromY;
                    at.Vertex(ring, i, out x, out y);
                    otherAt.Vertex(other, j, out fromX, out fromY);
                    double length = Length(x - fromX, y - fromY);
                    // Concentric circles push upward.
                    x = length == 0 ? 0 : (x - fromX) / length;
                    y = length == 0 ? -1 : (y - fromY) / length;
                    if (!contact.Try(-otherAt.MinAlong(other, -x, -y) - at.MinAlong(ring, x, y), x, y)) return false;
                }
            }
            return true;
        }

        // Tests the outward normal of each edge of the ring, multiplied by sign.
        static bool TryEdges(
            Vector2[] ring, ref Placement at, Vector2[] other, ref Placement otherAt, int sign, ref Contact contact)
        {
            bool hasArea = contact.Radius > 0;
            double lastX, lastY, x, y;
            at.Vertex(ring, ring.Length - 1, out lastX, out lastY);
            for (int i = 0; i < ring.Length; i++, lastX = x, lastY = y)
            {
                at.Vertex(ring, i, out x, out y);
                double length = Length(x - lastX, y - lastY);
                if (length == 0) continue;
                hasArea = true;
                double normalX = (y - lastY) / length, normalY = (lastX - x) / length;
                double overlap = x * normalX + y * normalY - otherAt.MinAlong(other, normalX, normalY);
                if (!contact.Try(overlap, sign * normalX, sign * normalY)) return false;
            }
            return hasArea;
        }

        // The smallest overlap found so far, and its direction.
        struct Contact
        {
            public readonly double Radius, MinDepth;
            public double Depth, X, Y;

            public Contact(double radius, double minDepth) : this()
            {
                Radius = radius;
                MinDepth = minDepth;
                Depth = double.PositiveInfinity;
            }

            public bool Try(double overlap, double x, double y)
            {
                if (overlap + Radius < Depth)
                {
                    Depth = overlap + Radius;
                    X = x;
                    Y = y;
                }
                return overlap + Radius > MinDepth;
            }
        }
    }
}

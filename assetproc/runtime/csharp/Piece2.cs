namespace AssetProc.Internal
{
    using System;
    using Microsoft.Xna.Framework;

    // Every point within Radius of a placed, clockwise, convex ring, which may also be a segment or a single point.
    struct Piece2
    {
        // An overlap up to this many of the art's pixels counts as only touching. Without it, rounding would leave two
        // shapes still colliding after they were pushed apart.
        public const double Touch = 1.0 / 1024;
        // Far from the origin a float is coarser than Touch, so this fraction of the distance is used instead.
        const double RelativeTouch = 1.0 / (1 << 22);

        public Vector2[] Ring;
        public Placement At;
        public double Radius;

        // A single point with no radius collides with nothing.
        public bool IsEmpty
        {
            get
            {
                for (int i = 0; i < Ring.Length; i++)
                {
                    if (Radius > 0 || Ring[i].X != Ring[0].X || Ring[i].Y != Ring[0].Y) return false;
                }
                return true;
            }
        }

        // Returns the deepest overlap that counts as only touching, near a box.
        public static double TouchAt(Bounds2 box, double scale)
        {
            double farthest = Math.Max(Math.Max(-box.Left, box.Right), Math.Max(-box.Top, box.Bottom));
            return Math.Max(Touch * scale, RelativeTouch * farthest);
        }

        public Piece2 Moved(double x, double y)
        {
            Piece2 moved = this;
            moved.At.X += x;
            moved.At.Y += y;
            return moved;
        }

        public Vec Vertex(int index)
        {
            double x, y;
            At.Vertex(Ring, index, out x, out y);
            return new Vec(x, y, 0);
        }

        public Bounds2 Box()
        {
            double left = At.MinAlong(Ring, 1, 0), right = -At.MinAlong(Ring, -1, 0);
            return new Bounds2(left, At.MinAlong(Ring, 0, 1), right, -At.MinAlong(Ring, 0, -1)).Grown(Radius);
        }

        // Returns whether the point is inside, or no more than margin outside the edges.
        public bool Contains(Vec point, double margin)
        {
            Overlap unused;
            return Body2.Dot(point.X, point.Y, 0)[0].SmallestOverlap(ref this, -margin, out unused);
        }

        // Finds the shortest move that takes this piece out of the other. Returns false if it is at most minDepth.
        public bool SmallestOverlap(ref Piece2 other, double minDepth, out Overlap least)
        {
            least = new Overlap(double.PositiveInfinity, 0, 0);
            Overlap overlap;
            for (int axis = 0; NextOverlap(ref other, ref axis, out overlap); )
            {
                if (!(overlap.Depth > minDepth)) return false;
                if (overlap.Depth < least.Depth) least = overlap;
            }
            return least.Depth < double.PositiveInfinity;
        }

        // Steps through the axes that could separate two pieces, starting from an axis of 0. They are the normals of
        // both rings' edges and, as round ends need, the lines between two vertices.
        public bool NextOverlap(ref Piece2 other, ref int axis, out Overlap overlap)
        {
            int theirs = other.Ring.Length, edges = theirs + Ring.Length;
            while (axis < edges)
            {
                int i = axis++;
                bool hasLength = i < theirs
                    ? other.EdgeOverlap(i, ref this, 1, out overlap)
                    : EdgeOverlap(i - theirs, ref other, -1, out overlap);
                if (hasLength) return true;
            }
            overlap = new Overlap();
            if (Radius + other.Radius == 0 || axis >= edges + Ring.Length * theirs) return false;
            int pair = axis++ - edges;
            Vec between = (Vertex(pair / theirs) - other.Vertex(pair % theirs)).Unit();
            // Concentric circles push upward.
            overlap = OverlapAlong(ref other, between.X, between.IsZero ? -1 : between.Y);
            return true;
        }

        public Overlap OverlapAlong(ref Piece2 other, double x, double y)
        {
            double depth = -other.At.MinAlong(other.Ring, -x, -y) - At.MinAlong(Ring, x, y);
            return new Overlap(depth + Radius + other.Radius, x, y);
        }

        // Finds how far the other piece reaches past the edge that ends at a vertex, with the edge's outward normal
        // times sign. Returns false if the edge has no length.
        bool EdgeOverlap(int vertex, ref Piece2 other, int sign, out Overlap overlap)
        {
            double lastX, lastY, x, y;
            At.Vertex(Ring, (vertex == 0 ? Ring.Length : vertex) - 1, out lastX, out lastY);
            At.Vertex(Ring, vertex, out x, out y);
            double length = Collision.Length(x - lastX, y - lastY);
            double normalX = (y - lastY) / length, normalY = (lastX - x) / length;
            double depth = x * normalX + y * normalY - other.At.MinAlong(other.Ring, normalX, normalY);
            overlap = new Overlap(depth + Radius + other.Radius, sign * normalX, sign * normalY);
            return length != 0;
        }
    }

    // How far one piece must move along the direction (X, Y) to clear another. It is negative if they are apart.
    struct Overlap
    {
        public readonly double Depth, X, Y;

        public Overlap(double depth, double x, double y)
        {
            Depth = depth;
            X = x;
            Y = y;
        }
    }

    // An axis-aligned rectangle of doubles.
    struct Bounds2
    {
        public readonly double Left, Top, Right, Bottom;

        public Bounds2(double left, double top, double right, double bottom)
        {
            Left = left;
            Top = top;
            Right = right;
            Bottom = bottom;
        }

        public Bounds2(Vec point) : this(point.X, point.Y, point.X, point.Y) { }

        public double Low(int axis) { return axis == 0 ? Left : Top; }
        public double High(int axis) { return axis == 0 ? Right : Bottom; }

        public Bounds2 Grown(double margin)
        {
            return new Bounds2(Left - margin, Top - margin, Right + margin, Bottom + margin);
        }

        public bool Overlaps(Bounds2 other)
        {
            return Left < other.Right && other.Left < Right && Top < other.Bottom && other.Top < Bottom;
        }
    }
}

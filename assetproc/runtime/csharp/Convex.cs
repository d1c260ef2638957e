namespace AssetProc.Internal
{
    using System;

    // A piece placed in the world: a convex core, plus everything within Margin of the core. A sphere's core is its
    // centre and a capsule's core is its segment, with the radius as the margin. A non-uniform scale makes either one
    // Stretched: its whole curved shape is then the core, and it has no margin.
    struct Convex
    {
        const int MaxSteps = 64; // Only a curved piece needs more than a few steps.
        const double Tolerance = 1e-10; // relative to the lengths being compared

        public Piece Piece;
        public World World;
        public double Margin;
        public bool Stretched;

        public Convex(Piece piece, ref World world)
        {
            Piece = piece;
            World = world;
            Stretched = piece.Radius > 0 && !world.HasUniformScale();
            Margin = Stretched ? 0 : piece.Radius * world.X.Length();
        }

        // Returns the point of the core that lies farthest in a direction.
        public Vec Support(Vec direction)
        {
            Vec local = World.Transposed(direction);
            Vec[] points = Piece.Points;
            double most = double.NegativeInfinity;
            int best = 0;
            for (int i = 0; i < points.Length; i++)
            {
                double along = points[i].Dot(local);
                if (along <= most) continue;
                most = along;
                best = i;
            }
            return World.Point(Stretched ? points[best] + local.Unit() * Piece.Radius : points[best]);
        }

        // Returns the shortest vector from b's core to a's core, or zero if they overlap. If they are more than
        // maxDistance apart, it may stop early and return a longer vector. This is the GJK algorithm (Gilbert, Johnson
        // and Keerthi, 1988), which moves a simplex through the cores' Minkowski difference towards the origin.
        public static Vec Separation(ref Convex a, ref Convex b, double maxDistance)
        {
            var simplex = new Simplex(a.World.Point(a.Piece.Points[0]) - b.World.Point(b.Piece.Points[0]));
            Vec nearest = simplex.Nearest;
            for (int i = 0; i < MaxSteps; i++)
            {
                Vec point = a.Support(-nearest) - b.Support(nearest);
                double distance = nearest.Length(), rounding = Tolerance * point.Length();
                if (distance <= rounding) return new Vec();
                if (point.Dot(nearest) > distance * Math.Min(distance * (1 - Tolerance), maxDistance + rounding)) break;
                simplex = simplex.With(point);
                if (simplex.Nearest.Length() >= distance) break;
                nearest = simplex.Nearest;
            }
            return nearest;
        }
    }

    // A point, an edge or a triangle, together with its nearest point to the origin.
    struct Simplex
    {
        public Vec Nearest;
        Vec a, b, c;
        int count;

        public Simplex(Vec point)
        {
            Nearest = a = b = c = point;
            count = 1;
        }

        // Adds a corner, and keeps only the corners that are needed to span the nearest point to the origin.
        public Simplex With(Vec corner)
        {
            if (count == 3 && ContainsOrigin(corner)) return new Simplex(new Vec());
            var best = new Simplex(corner);
            best.TryEdge(a);
            if (count > 1) best.TryEdge(b);
            if (count > 2) best.TryEdge(c);
            if (count > 1) best.TryTriangle(a, b);
            if (count > 2) best.TryTriangle(a, c);
            if (count > 2) best.TryTriangle(b, c);
            return best;
        }

        bool ContainsOrigin(Vec d)
        {
            double u = d.Dot(a.Cross(b)), v = d.Dot(b.Cross(c)), w = d.Dot(c.Cross(a)), rest = -a.Dot(b.Cross(c));
            return (u > 0 && v > 0 && w > 0 && rest > 0) || (u < 0 && v < 0 && w < 0 && rest < 0);
        }

        void TryEdge(Vec p)
        {
            Vec edge = p - a;
            double along = -a.Dot(edge), squared = edge.Dot(edge);
            if (along > 0 && along < squared) KeepIfNearer(a + edge * (along / squared), p, p, 2);
        }

        void TryTriangle(Vec p, Vec q)
        {
            Vec normal = (p - a).Cross(q - a);
            if (normal.Dot(a.Cross(p - a)) > 0 && normal.Dot(p.Cross(q - p)) > 0 && normal.Dot(q.Cross(a - q)) > 0)
            {
                KeepIfNearer(normal * (normal.Dot(a) / normal.Dot(normal)), p, q, 3);
            }
        }

        void KeepIfNearer(Vec point, Vec p, Vec q, int corners)
        {
            if (point.Dot(point) >= Nearest.Dot(Nearest)) return;
            Nearest = point;
            b = p;
            c = q;
            count = corners;
        }
    }
}

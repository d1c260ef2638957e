namespace AssetProc.Internal
{
    using System;

    // Searches a tree for a capsule's deepest contact. GJK measures the distance to each nearby piece's core (see
    // Convex). If the cores themselves overlap, a separating-axis test finds the direction in which to push.
    struct ContactSearch
    {
        // An overlap up to this fraction of the capsule's distance from the origin counts as only touching. It is a few
        // rounding errors of a float. Without it, a capsule would still collide after being pushed out.
        const double Touch = 1.0 / (1 << 22);
        const int MaxRefinements = 16; // limits the search for a push out of a stretched sphere or capsule
        // A unit segment, which a matrix maps onto any capsule's axis.
        static readonly Piece Segment = new Piece(new Vec(), Vec.Axis(0), 0, 0);

        public Piece Deepest;
        public Vec Push;

        double depth;
        World world;
        Bounds localBox;
        Convex capsule, solid;
        // The shortest push out of the current solid that has been found so far.
        double bestDepth;
        Vec bestDirection;

        public ContactSearch(Vec a, Vec b, double radius) : this()
        {
            if (!a.IsFinite || !b.IsFinite) throw new ArgumentException("the capsule holds NaN or infinity");
            if (!(radius >= 0 && radius < double.PositiveInfinity))
            {
                throw new ArgumentException("the capsule's radius is negative, NaN or infinite");
            }
            var axis = new World(b - a, new Vec(), new Vec(), a);
            capsule = new Convex { Piece = Segment, World = axis, Margin = radius };
            depth = Touch * (Math.Max(a.Length(), b.Length()) + radius);
        }

        public void Collide(Tree tree, World placed)
        {
            world = placed;
            if (tree == null || !world.MakeInvertible()) return;
            World inverse = world.Inverse();
            var stretch = new Vec(
                inverse.Transposed(Vec.Axis(0)).Length(),
                inverse.Transposed(Vec.Axis(1)).Length(),
                inverse.Transposed(Vec.Axis(2)).Length());
            localBox = capsule.World.Then(inverse).Box(Segment.Box).Grown(stretch * capsule.Margin);
            Visit(tree);
        }

        void Visit(Tree node)
        {
            if (!node.Box.Meets(ref localBox)) return;
            if (node.First == null)
            {
                Try((Piece)node);
                return;
            }
            Visit(node.First);
            Visit(node.Second);
        }

        void Try(Piece piece)
        {
            solid = new Convex(piece, ref world);
            double margins = capsule.Margin + solid.Margin;
            Vec apart = Convex.Separation(ref capsule, ref solid, margins);
            if (apart.Length() > margins) return;
            Vec direction = apart.IsZero ? PushDirection() : apart.Unit();
            double found = Penetration(direction) + margins;
            if (!(found > depth || (found == depth && Deepest != null && piece.Order < Deepest.Order))) return;
            Deepest = piece;
            depth = found;
            Push = direction * depth;
        }

        // Returns how far the capsule must move in a direction for the two cores to separate.
        double Penetration(Vec direction)
        {
            return (solid.Support(direction) - capsule.Support(-direction)).Dot(direction);
        }

        // Returns the direction that separates two overlapping cores with the shortest move.
        Vec PushDirection()
        {
            bestDepth = double.PositiveInfinity;
            bestDirection = new Vec();
            TrySeparatingAxes(capsule.World.X, solid.Piece.Points, world.Inverse());
            // A curved core has no finite set of separating axes, so refine the direction: move the capsule just
            // outside, and take the direction from the core's nearest point.
            for (int i = 0; solid.Stretched && i < MaxRefinements; i++)
            {
                Convex outside = capsule;
                outside.World.Translation += bestDirection * (1.1 * bestDepth);
                if (!TryDirection(Convex.Separation(ref outside, ref solid, double.PositiveInfinity).Unit())) break;
            }
            return bestDirection;
        }

        void TrySeparatingAxes(Vec segment, Vec[] points, World inverse)
        {
            if (solid.Piece.Triangles != null)
            {
                foreach (int[] t in solid.Piece.Triangles)
                {
                    TryAxis(inverse.Transposed((points[t[1]] - points[t[0]]).Cross(points[t[2]] - points[t[0]])));
                    for (int i = 0; i < 3; i++)
                    {
                        int start = t[i], end = t[(i + 1) % 3]; // Each edge appears twice, once in each direction.
                        if (start < end) TryAxis(segment.Cross(world.Direction(points[end] - points[start])));
                    }
                }
            }
            else if (points.Length == 3)
            {
                // Only use the triangle's normal. A sideways push might be shorter, but would move the capsule into the
                // next triangle and leave it stuck in the floor.
                TryAxis(inverse.Transposed((points[1] - points[0]).Cross(points[2] - points[0])));
            }
            else
            {
                Vec core = world.Direction(points[1] - points[0]);
                TryAxis(segment.Cross(core));
                for (int i = 0; i < 3; i++)
                {
                    Vec axis = inverse.Transposed(Vec.Axis(i));
                    TryAxis(axis);
                    TryAxis(segment.Cross(axis));
                    TryAxis(core.Cross(axis));
                }
            }
        }

        void TryAxis(Vec axis)
        {
            TryDirection(axis.Unit());
            TryDirection(-axis.Unit());
        }

        bool TryDirection(Vec direction)
        {
            double overlap = direction.IsZero ? bestDepth : Penetration(direction);
            if (overlap >= bestDepth) return false;
            bestDepth = overlap;
            bestDirection = direction;
            return true;
        }
    }
}

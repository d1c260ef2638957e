namespace AssetProc.Internal
{
    using System;

    // Searches trees for a ray's nearest hit. The ray is transformed into model space as start + steps * step. There
    // step is not normalised, so steps is still the distance in world space. This is exact for any matrix.
    struct RaySearch
    {
        // Each triangle is enlarged by this fraction of its size, so that no ray slips between two neighbours.
        const double Padding = 1e-9;
        const double Miss = double.PositiveInfinity;

        readonly Vec origin, direction;
        double distance;
        Piece nearest;
        Vec worldNormal;

        // These belong to the tree that is being searched, and the vectors are in its model space.
        World inverse;
        Vec start, step, invStep;

        public RaySearch(Vec origin, Vec direction, double maxDistance) : this()
        {
            Check(origin, direction, maxDistance);
            this.origin = origin;
            this.direction = direction.Unit();
            distance = maxDistance;
        }

        public static void Check(Vec origin, Vec direction, double maxDistance)
        {
            if (!origin.IsFinite) throw new ArgumentException("the ray's origin holds NaN or infinity");
            if (!direction.IsFinite) throw new ArgumentException("the ray's direction holds NaN or infinity");
            if (direction.IsZero) throw new ArgumentException("the ray's direction has no length");
            if (!(maxDistance >= 0)) throw new ArgumentException("the ray's greatest distance is negative or NaN");
        }

        public void Cast(Tree tree, World world)
        {
            if (tree == null || !world.MakeInvertible()) return;
            inverse = world.Inverse();
            start = inverse.Direction(origin - world.Translation);
            step = inverse.Direction(direction);
            invStep = new Vec(Reciprocal(step.X), Reciprocal(step.Y), Reciprocal(step.Z));
            Visit(tree);
        }

        public Hit? Result()
        {
            if (nearest == null) return null;
            Vec facing = worldNormal.Dot(direction) > 0 ? -worldNormal : worldNormal;
            return new Hit(distance, origin + direction * distance, facing, nearest.Collider);
        }

        // Avoids infinity, because 0 times infinity is NaN.
        public static double Reciprocal(double number)
        {
            return number == 0 ? 1e100 : 1 / number;
        }

        void Visit(Tree node)
        {
            // The slab test for a ray and a box. Most of a ray's time is spent here, so it is inlined by hand for Mono.
            double inX = ((invStep.X > 0 ? node.Box.Low.X : node.Box.High.X) - start.X) * invStep.X;
            double inY = ((invStep.Y > 0 ? node.Box.Low.Y : node.Box.High.Y) - start.Y) * invStep.Y;
            double inZ = ((invStep.Z > 0 ? node.Box.Low.Z : node.Box.High.Z) - start.Z) * invStep.Z;
            double outX = ((invStep.X > 0 ? node.Box.High.X : node.Box.Low.X) - start.X) * invStep.X;
            double outY = ((invStep.Y > 0 ? node.Box.High.Y : node.Box.Low.Y) - start.Y) * invStep.Y;
            double outZ = ((invStep.Z > 0 ? node.Box.High.Z : node.Box.Low.Z) - start.Z) * invStep.Z;
            double entry = inX > inY ? inX : inY, exit = outX < outY ? outX : outY;
            if (inZ > entry) entry = inZ;
            if (outZ < exit) exit = outZ;
            if (entry > exit || entry > distance || exit < 0) return;
            if (node.First == null)
            {
                Try((Piece)node);
                return;
            }
            bool rising = step[node.Axis] > 0;
            Visit(rising ? node.First : node.Second);
            Visit(rising ? node.Second : node.First);
        }

        void Try(Piece piece)
        {
            Vec[] points = piece.Points;
            Vec normal; // It may have any length and face either way. It is zero if the ray starts inside.
            double steps = piece.Triangles != null ? IntersectHull(points, piece.Triangles, out normal)
                : points.Length == 2 ? IntersectCapsule(points[0], points[1], piece.Radius, start, step, out normal)
                : IntersectTriangle(points[0], points[1], points[2], out normal);
            if (steps == Miss || !(steps >= 0 && steps <= distance)) return;
            if (nearest != null && steps == distance && nearest.Order <= piece.Order) return;
            nearest = piece;
            distance = Math.Abs(steps); // This turns -0 into 0.
            worldNormal = normal.IsZero ? direction : inverse.Transposed(normal).Unit();
        }

        // Tests a hull's triangles instead of its planes, because rounding makes a thin triangle's plane unreliable.
        double IntersectHull(Vec[] points, int[][] triangles, out Vec normal)
        {
            double first = Miss;
            bool anyAhead = false;
            normal = new Vec();
            foreach (int[] corners in triangles)
            {
                Vec found;
                double steps = IntersectTriangle(points[corners[0]], points[corners[1]], points[corners[2]], out found);
                anyAhead |= steps >= 0 && steps != Miss;
                if (steps >= first) continue;
                first = steps;
                normal = steps < 0 ? new Vec() : found;
            }
            return anyAhead ? Math.Max(first, 0) : Miss;
        }

        // Intersects a triangle with the ray's whole line, including behind the start (Moller and Trumbore, 1997).
        double IntersectTriangle(Vec a, Vec b, Vec c, out Vec normal)
        {
            Vec side = b - a, otherSide = c - a, toA = a - start;
            normal = side.Cross(otherSide);
            double slope = normal.Dot(step);
            if (slope * slope <= 1e-24 * normal.Dot(normal) * step.Dot(step)) return Miss; // parallel
            Vec moment = toA.Cross(step);
            double u = otherSide.Dot(moment) / slope, v = -side.Dot(moment) / slope;
            return u < -Padding || v < -Padding || u + v > 1 + Padding ? Miss : normal.Dot(toA) / slope;
        }

        public static double IntersectCapsule(Vec a, Vec b, double radius, Vec start, Vec step, out Vec normal)
        {
            Vec axis = b - a, fromA = start - a;
            double squared = axis.IsZero ? 1 : axis.Dot(axis);
            normal = new Vec();
            if (FromAxis(fromA, axis, squared).Length() <= radius) return 0;
            double height = fromA.Dot(axis) / squared, climb = step.Dot(axis) / squared;
            // Seen along its axis, the capsule's cylinder is a circle.
            double side = IntersectSphere(fromA - axis * height, step - axis * climb, radius);
            double steps = Math.Min(IntersectSphere(fromA, step, radius), IntersectSphere(start - b, step, radius));
            if (side < steps && height + side * climb >= 0 && height + side * climb <= 1) steps = side;
            if (steps != Miss) normal = FromAxis(fromA + step * steps, axis, squared);
            return steps;
        }

        static Vec FromAxis(Vec offset, Vec axis, double squared)
        {
            return offset - axis * Math.Min(Math.Max(offset.Dot(axis) / squared, 0), 1);
        }

        // Works back from the closest approach, which stays accurate even when the ray starts far away.
        static double IntersectSphere(Vec offset, Vec step, double radius)
        {
            double squared = step.Dot(step);
            if (squared == 0) return Miss;
            double steps = -offset.Dot(step) / squared;
            Vec closest = offset + step * steps;
            double spare = radius * radius - closest.Dot(closest);
            return spare >= 0 && steps >= 0 ? Math.Max(steps - Math.Sqrt(spare / squared), 0) : Miss;
        }
    }
}

namespace AssetProc.Internal
{
    using System;
    using System.Collections.Generic;
    using Microsoft.Xna.Framework;

    // A bounding volume hierarchy over a model's colliders, which are split into convex pieces. Each leaf is a Piece.
    class Tree
    {
        const int MaxUnevenDepth = 64; // Below this depth each list is simply halved, to limit the recursion.
        // Bits 4, 2 and 1 of a box corner's index are set if it is on the high side of x, y and z respectively.
        static readonly int[][] BoxTriangles =
        {
            new[] { 0, 1, 3 }, new[] { 0, 3, 2 }, new[] { 4, 6, 7 }, new[] { 4, 7, 5 },
            new[] { 0, 4, 5 }, new[] { 0, 5, 1 }, new[] { 2, 3, 7 }, new[] { 2, 7, 6 },
            new[] { 0, 2, 6 }, new[] { 0, 6, 4 }, new[] { 1, 5, 7 }, new[] { 1, 7, 3 },
        };

        public Bounds Box;
        public Tree First, Second; // Both are null in a leaf. First lies lower along Axis.
        public int Axis;

        // Returns null if the colliders have no pieces.
        public static Tree Build(ModelCollider[] colliders, bool withSensors)
        {
            var pieces = new List<Piece>();
            for (int i = 0; i < colliders.Length; i++)
            {
                if (withSensors || !IsSensor(colliders[i])) AddPieces(colliders[i], i, pieces);
            }
            for (int i = 0; i < pieces.Count; i++) pieces[i].Order = i;
            return pieces.Count == 0 ? null : Split(pieces.ToArray(), 0, pieces.Count, 0);
        }

        public static bool IsSensor(ModelCollider collider)
        {
            return collider.Physics != null && collider.Physics.Sensor == true;
        }

        static void AddPieces(ModelCollider it, int index, List<Piece> pieces)
        {
            if (it.Type == "box")
            {
                pieces.Add(new Piece(BoxCorners(it), index, BoxTriangles));
            }
            else if (it.Type == "sphere" || it.Type == "capsule")
            {
                pieces.Add(new Piece((it.A ?? it.Center).Value, (it.B ?? it.Center).Value, it.Radius.Value, index));
            }
            else if (it.Type == "hull" && it.Triangles.Length > 0)
            {
                var points = new Vec[it.Vertices.Length];
                for (int i = 0; i < points.Length; i++) points[i] = it.Vertices[i];
                pieces.Add(new Piece(points, index, it.Triangles));
            }
            else
            {
                foreach (int[] t in it.Triangles)
                {
                    pieces.Add(new Piece(new Vec[] { it.Vertices[t[0]], it.Vertices[t[1]], it.Vertices[t[2]] }, index));
                }
            }
        }

        // A unit quaternion (q, w) rotates v to v + 2 q x (q x v + w v). The scale allows for any other length.
        static Vec[] BoxCorners(ModelCollider box)
        {
            Quaternion rotation = box.Rotation.Value;
            Vec q = new Vec(rotation.X, rotation.Y, rotation.Z), half = box.HalfExtents.Value;
            double w = rotation.W, squared = q.Dot(q) + w * w, scale = squared == 0 ? 0 : 2 / squared;
            Func<int, Vec> turned = i => Vec.Axis(i) + q.Cross(q.Cross(Vec.Axis(i)) + Vec.Axis(i) * w) * scale;
            var world = new World(turned(0) * half.X, turned(1) * half.Y, turned(2) * half.Z, box.Center.Value);
            var corners = new Vec[8];
            for (int i = 0; i < 8; i++) corners[i] = world.Point(new Vec(i / 4 * 2 - 1, (i & 2) - 1, i % 2 * 2 - 1));
            return corners;
        }

        // Splits the pieces at the midpoint of the axis along which their centres spread most. Splitting into equal
        // counts instead would make rays through a level take twice as long.
        static Tree Split(Piece[] pieces, int start, int end, int depth)
        {
            if (end - start == 1) return pieces[start];
            Vec low = pieces[start].Center, high = low;
            for (int i = start + 1; i < end; i++)
            {
                low = Vec.Min(low, pieces[i].Center);
                high = Vec.Max(high, pieces[i].Center);
            }
            Vec spread = high - low;
            int axis = spread.X >= spread.Y && spread.X >= spread.Z ? 0 : spread.Y >= spread.Z ? 1 : 2;
            int cut = start;
            for (int i = start; i < end; i++)
            {
                Piece piece = pieces[i];
                if (piece.Center[axis] >= (low[axis] + high[axis]) / 2) continue;
                pieces[i] = pieces[cut];
                pieces[cut++] = piece;
            }
            if (cut == start || depth > MaxUnevenDepth) cut = start + (end - start) / 2;
            Tree first = Split(pieces, start, cut, depth + 1), second = Split(pieces, cut, end, depth + 1);
            return new Tree { Box = first.Box.With(second.Box), First = first, Second = second, Axis = axis };
        }
    }

    // A piece with Triangles is a convex hull. Otherwise three points are one triangle of a mesh, and two a capsule.
    sealed class Piece : Tree
    {
        // The box is padded by this fraction of its distance from the origin, so that rounding cannot lose a hit.
        const double Padding = 1e-6;

        public readonly Vec[] Points;
        public readonly int[][] Triangles;
        public readonly double Radius;
        public readonly int Collider;
        public int Order; // The earlier piece wins a tie, so that results do not depend on the tree's shape.

        public Piece(Vec a, Vec b, double radius, int collider) : this(new[] { a, b }, collider, null, radius) { }

        public Piece(Vec[] points, int collider, int[][] triangles = null, double radius = 0)
        {
            Points = points;
            Triangles = triangles;
            Radius = radius;
            Collider = collider;
            Box = new Bounds(points[0], points[0]);
            foreach (Vec point in points) Box = Box.With(new Bounds(point, point));
            Vec far = Vec.Max(-Box.Low, Box.High);
            Box = Box.Grown(new Vec(1, 1, 1) * (radius + Padding * (Math.Max(Math.Max(far.X, far.Y), far.Z) + radius)));
        }

        public Vec Center { get { return (Box.Low + Box.High) * 0.5; } }
    }
}

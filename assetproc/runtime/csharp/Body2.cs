namespace AssetProc.Internal
{
    using System;
    using Microsoft.Xna.Framework;

    // The pieces of a placed shape, a rectangle or a circle. The last two reuse one ring each, so nothing is allocated.
    struct Body2
    {
        static readonly Vector2[][] Origin = { new[] { new Vector2(0, 0) } };
        static readonly Vector2[][] UnitSquare =
        {
            new[] { new Vector2(0, 0), new Vector2(1, 0), new Vector2(1, 1), new Vector2(0, 1) },
        };

        public readonly int Count;
        readonly Vector2[][] rings;
        readonly Placement at;
        readonly double radius;

        Body2(Vector2[][] rings, Placement at, double radius, bool hasArea)
        {
            Count = hasArea ? rings.Length : 0;
            this.rings = rings;
            this.at = at;
            this.radius = radius;
        }

        public Piece2 this[int index] { get { return new Piece2 { Ring = rings[index], At = at, Radius = radius }; } }

        public static Body2 Of(FrameShape shape, Placement at)
        {
            bool round = shape.Core != null && at.MinScale == at.MaxScale;
            return round
                ? new Body2(shape.Core, at, shape.Radius * at.MinScale, at.MinScale > 0)
                : new Body2(shape.Polygons, at, 0, at.MinScale > 0);
        }

        public static Body2 Of(Box2 rect)
        {
            Vec min = Checked(rect.Min, "the rectangle"), max = Checked(rect.Max, "the rectangle");
            Vec corner = Vec.Min(min, max), size = Vec.Max(min, max) - corner;
            return new Body2(UnitSquare, new Placement(corner.X, corner.Y, size.X, size.Y), 0, size.X * size.Y > 0);
        }

        public static Body2 Of(Circle circle)
        {
            if (!(circle.Radius >= 0 && circle.Radius <= float.MaxValue))
            {
                throw new ArgumentException("the circle's radius is negative, NaN or infinite");
            }
            Vec center = Checked(circle.Center, "the circle's centre");
            return Dot(center.X, center.Y, circle.Radius);
        }

        public static Body2 Dot(double x, double y, double radius)
        {
            return new Body2(Origin, new Placement(x, y, 1, 1), radius, true);
        }

        public static Vec Checked(Vector2 point, string name)
        {
            var vec = new Vec(point.X, point.Y, 0);
            if (!vec.IsFinite) throw new ArgumentException(name + " holds NaN or infinity");
            return vec;
        }
    }
}

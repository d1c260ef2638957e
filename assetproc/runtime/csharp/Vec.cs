namespace AssetProc.Internal
{
    using System;
    using Microsoft.Xna.Framework;

    // A vector of doubles. In floats, the cross product of two nearly parallel edges would be mostly rounding error.
    struct Vec
    {
        public readonly double X, Y, Z;

        public Vec(double x, double y, double z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        public double this[int axis] { get { return axis == 0 ? X : axis == 1 ? Y : Z; } }
        public bool IsZero { get { return X == 0 && Y == 0 && Z == 0; } }
        public bool IsFinite { get { return Math.Abs(X + Y + Z) < double.PositiveInfinity; } }

        public static Vec Axis(int i) { return new Vec(i == 0 ? 1 : 0, i == 1 ? 1 : 0, i == 2 ? 1 : 0); }
        public static implicit operator Vec(Vector3 a) { return new Vec(a.X, a.Y, a.Z); }
        public static Vec operator +(Vec a, Vec b) { return new Vec(a.X + b.X, a.Y + b.Y, a.Z + b.Z); }
        public static Vec operator -(Vec a, Vec b) { return new Vec(a.X - b.X, a.Y - b.Y, a.Z - b.Z); }
        public static Vec operator -(Vec a) { return new Vec(0 - a.X, 0 - a.Y, 0 - a.Z); } // This avoids -0.
        public static Vec operator *(Vec a, double factor) { return new Vec(a.X * factor, a.Y * factor, a.Z * factor); }

        public static Vec Min(Vec a, Vec b)
        {
            return new Vec(Math.Min(a.X, b.X), Math.Min(a.Y, b.Y), Math.Min(a.Z, b.Z));
        }

        public static Vec Max(Vec a, Vec b)
        {
            return new Vec(Math.Max(a.X, b.X), Math.Max(a.Y, b.Y), Math.Max(a.Z, b.Z));
        }

        public double Dot(Vec other)
        {
            return X * other.X + Y * other.Y + Z * other.Z;
        }

        public Vec Cross(Vec other)
        {
            return new Vec(Y * other.Z - Z * other.Y, Z * other.X - X * other.Z, X * other.Y - Y * other.X);
        }

        public double Length()
        {
            return Math.Sqrt(X * X + Y * Y + Z * Z);
        }

        // Returns the vector normalised to a length of 1, or zero if it is zero.
        public Vec Unit()
        {
            double length = Length();
            return length == 0 ? new Vec() : new Vec(X / length, Y / length, Z / length);
        }

        public Vector3 Rounded()
        {
            return new Vector3((float)X, (float)Y, (float)Z);
        }

        public Vector2 Rounded2()
        {
            return new Vector2((float)X, (float)Y);
        }
    }

    // An axis-aligned box of doubles.
    struct Bounds
    {
        public readonly Vec Low, High;

        public Bounds(Vec low, Vec high)
        {
            Low = low;
            High = high;
        }

        public static implicit operator Bounds(BoundingBox box) { return new Bounds(box.Min, box.Max); }

        public Bounds With(Bounds other)
        {
            return new Bounds(Vec.Min(Low, other.Low), Vec.Max(High, other.High));
        }

        public Bounds Grown(Vec margin)
        {
            return new Bounds(Low - margin, High + margin);
        }

        public bool Meets(ref Bounds other)
        {
            return Low.X <= other.High.X && other.Low.X <= High.X
                && Low.Z <= other.High.Z && other.Low.Z <= High.Z
                && Low.Y <= other.High.Y && other.Low.Y <= High.Y;
        }

        public double Diagonal()
        {
            return (High - Low).Length();
        }

        public BoundingBox Rounded()
        {
            return new BoundingBox(Low.Rounded(), High.Rounded());
        }
    }
}

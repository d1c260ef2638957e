namespace AssetProc.Internal
{
    using System;
    using Microsoft.Xna.Framework;

    // A world matrix in doubles: the model's x, y and z axes and its origin, in world space.
    struct World
    {
        const double FloatPrecision = 1e-7;
        const double NearZero = 1e-4; // more than the error that inverting a float matrix leaves in a zero

        public Vec X, Y, Z, Translation;

        public World(Vec x, Vec y, Vec z, Vec translation)
        {
            X = x;
            Y = y;
            Z = z;
            Translation = translation;
        }

        public World(Matrix m) : this(
            new Vec(m.M11, m.M12, m.M13), new Vec(m.M21, m.M22, m.M23),
            new Vec(m.M31, m.M32, m.M33), new Vec(m.M41, m.M42, m.M43))
        {
            // A matrix made for column vectors has its translation where these zeros belong.
            if (Math.Abs(m.M14) > NearZero || Math.Abs(m.M24) > NearZero || Math.Abs(m.M34) > NearZero)
            {
                throw new ArgumentException(
                    "a world matrix has its translation in the last four, and cannot project; transpose it");
            }
        }

        public static World Checked(Matrix m)
        {
            var world = new World(m);
            if ((world.X + world.Y + world.Z + world.Translation).IsFinite) return world;
            throw new ArgumentException("a matrix holds NaN or infinity");
        }

        public Vec this[int axis] { get { return axis == 0 ? X : axis == 1 ? Y : Z; } }

        public Vec Direction(Vec v)
        {
            return new Vec(
                v.X * X.X + v.Y * Y.X + v.Z * Z.X,
                v.X * X.Y + v.Y * Y.Y + v.Z * Z.Y,
                v.X * X.Z + v.Y * Y.Z + v.Z * Z.Z);
        }

        public Vec Point(Vec point)
        {
            return Direction(point) + Translation;
        }

        // Multiplies a vector by the transposed matrix. This takes a plane's normal from world to model space.
        public Vec Transposed(Vec v)
        {
            return new Vec(X.Dot(v), Y.Dot(v), Z.Dot(v));
        }

        // Finds the interval that a transformed box covers on an axis (Arvo, Graphics Gems, 1990).
        public void ProjectBox(ref Bounds box, Vec axis, out double low, out double high)
        {
            double x = X.Dot(axis), y = Y.Dot(axis), z = Z.Dot(axis), shift = Translation.Dot(axis);
            Vec a = box.Low, b = box.High;
            low = (x >= 0 ? a.X : b.X) * x + (y >= 0 ? a.Y : b.Y) * y + (z >= 0 ? a.Z : b.Z) * z + shift;
            high = (x >= 0 ? b.X : a.X) * x + (y >= 0 ? b.Y : a.Y) * y + (z >= 0 ? b.Z : a.Z) * z + shift;
        }

        public Bounds Box(Bounds box)
        {
            double x0, y0, z0, x1, y1, z1;
            ProjectBox(ref box, Vec.Axis(0), out x0, out x1);
            ProjectBox(ref box, Vec.Axis(1), out y0, out y1);
            ProjectBox(ref box, Vec.Axis(2), out z0, out z1);
            return new Bounds(new Vec(x0, y0, z0), new Vec(x1, y1, z1));
        }

        // Returns the matrix that applies this matrix first and the other second.
        public World Then(World other)
        {
            return new World(other.Direction(X), other.Direction(Y), other.Direction(Z), other.Point(Translation));
        }

        public World Inverse()
        {
            Vec u = Y.Cross(Z), v = Z.Cross(X), w = X.Cross(Y);
            double scale = 1 / X.Dot(u);
            return new World(
                new Vec(u.X, v.X, w.X) * scale, new Vec(u.Y, v.Y, w.Y) * scale, new Vec(u.Z, v.Z, w.Z) * scale,
                new Vec(u.Dot(Translation), v.Dot(Translation), w.Dot(Translation)) * -scale);
        }

        // Returns whether the scale is the same in every direction, so that spheres stay spheres.
        public bool HasUniformScale()
        {
            double squared = X.Dot(X);
            double error = Math.Abs(Y.Dot(Y) - squared) + Math.Abs(Z.Dot(Z) - squared)
                + Math.Abs(X.Dot(Y)) + Math.Abs(Y.Dot(Z)) + Math.Abs(Z.Dot(X));
            return error <= 20 * FloatPrecision * squared; // Each of the five terms may have a few rounding errors.
        }

        // Gives the matrix a tiny thickness if it flattens the model into a plane. Returns false if it collapses the
        // model to a line or a point.
        public bool MakeInvertible()
        {
            Vec u = Y.Cross(Z), v = Z.Cross(X), w = X.Cross(Y);
            double size = Math.Sqrt(X.Dot(X) + Y.Dot(Y) + Z.Dot(Z)), area = Math.Sqrt(u.Dot(u) + v.Dot(v) + w.Dot(w));
            if (area <= FloatPrecision * size * size) return false;
            if (Math.Abs(X.Dot(u)) >= FloatPrecision * size * area) return true;
            // A flat matrix's cofactors map the collapsed direction to the plane's normal, so adding them restores it.
            double thickness = 2 * FloatPrecision * size / area;
            this = new World(X + u * thickness, Y + v * thickness, Z + w * thickness, Translation);
            return true;
        }
    }
}

namespace AssetProc
{
    using System;
    using Microsoft.Xna.Framework;

    /// <summary>
    /// A frame's transform: it is mirrored, scaled and rotated about its origin, and then moved to a position.
    /// Position, rotation and scale mean the same as in SpriteBatch.Draw. mirrorX swaps left and right, and mirrorY
    /// swaps top and bottom.
    /// </summary>
    public struct Placement
    {
        internal double X, Y;
        internal readonly double XX, XY, YX, YY, MinScale, MaxScale;
        readonly bool mirrored;

        public Placement(
            Vector2 position, float rotation = 0, float scale = 1, bool mirrorX = false, bool mirrorY = false)
            : this(position, rotation, new Vector2(scale, scale), mirrorX, mirrorY) { }

        public Placement(Vector2 position, float rotation, Vector2 scale, bool mirrorX = false, bool mirrorY = false)
        {
            double scaleX = mirrorX ? -scale.X : scale.X, scaleY = mirrorY ? -scale.Y : scale.Y;
            double cos = Math.Cos(rotation), sin = Math.Sin(rotation);
            X = position.X;
            Y = position.Y;
            XX = scaleX * cos;
            XY = scaleX * sin;
            YX = -scaleY * sin;
            YY = scaleY * cos;
            MinScale = Math.Min(Math.Abs(scaleX), Math.Abs(scaleY));
            MaxScale = Math.Max(Math.Abs(scaleX), Math.Abs(scaleY));
            mirrored = scaleX * scaleY < 0;
        }

        // Scales by a size that is not negative, with no rotation and no rounding to floats.
        internal Placement(double x, double y, double width, double height) : this()
        {
            X = x;
            Y = y;
            XX = width;
            YY = height;
            MinScale = Math.Min(width, height);
            MaxScale = Math.Max(width, height);
        }

        // Transforms one vertex. A mirrored ring is read backwards, so that its winding does not change.
        internal void Vertex(Vector2[] ring, int index, out double x, out double y)
        {
            Vector2 point = ring[mirrored ? ring.Length - 1 - index : index];
            x = point.X * XX + point.Y * YX + X;
            y = point.X * XY + point.Y * YY + Y;
        }

        // Returns the lowest projection of the transformed ring onto a direction. It transforms the direction into the
        // frame's space, which is cheaper than transforming every vertex.
        internal double MinAlong(Vector2[] ring, double x, double y)
        {
            double alongX = XX * x + XY * y, alongY = YX * x + YY * y, least = double.PositiveInfinity;
            foreach (Vector2 point in ring)
            {
                double along = point.X * alongX + point.Y * alongY;
                if (along < least) least = along;
            }
            return least + X * x + Y * y;
        }
    }
}

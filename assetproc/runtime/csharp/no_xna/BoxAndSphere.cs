namespace AssetProc
{
    using System.Numerics;

    // These replace XNA's BoundingBox and BoundingSphere. Their names avoid clashes with Stride and Raylib.

    /// <summary>An axis-aligned box.</summary>
    public struct Box3
    {
        public readonly Vector3 Min, Max;

        public Box3(Vector3 min, Vector3 max)
        {
            Min = min;
            Max = max;
        }
    }

    public struct Sphere3
    {
        public readonly Vector3 Center;
        public readonly float Radius;

        public Sphere3(Vector3 center, float radius)
        {
            Center = center;
            Radius = radius;
        }
    }
}

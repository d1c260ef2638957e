namespace AssetProc
{
    using System;
    using System.Collections.Generic;
    using AssetProc.Internal;
    using Microsoft.Xna.Framework;

    public static partial class Collision
    {
        /// <summary>Returns the smallest axis-aligned box around all eight transformed corners.</summary>
        public static BoundingBox TransformBox(BoundingBox box, Matrix world)
        {
            return new World(world).Box(box).Rounded();
        }

        /// <summary>
        /// Returns a sphere that contains the transformed sphere. It is the smallest such sphere, unless the matrix
        /// shears, or scales non-uniformly after it rotates.
        /// </summary>
        public static BoundingSphere TransformSphere(BoundingSphere sphere, Matrix world)
        {
            // Bound the largest scale factor by Gershgorin's theorem. BoundingSphere.Transform uses the longest axis,
            // which underestimates it under a shear.
            var placed = new World(world);
            double squared = 0;
            for (int i = 0; i < 3; i++)
            {
                Vec dots = placed.Transposed(placed[i]);
                squared = Math.Max(squared, Math.Abs(dots.X) + Math.Abs(dots.Y) + Math.Abs(dots.Z));
            }
            Vector3 center = placed.Point(sphere.Center).Rounded();
            return new BoundingSphere(center, (float)(sphere.Radius * Math.Sqrt(squared)));
        }

        /// <summary>
        /// Returns whether any box of one model touches or overlaps any box of the other. The boxes rotate with their
        /// models.
        /// </summary>
        public static bool CollideModels(ModelBounds a, Matrix worldA, ModelBounds b, Matrix worldB)
        {
            World placedA = new World(worldA), placedB = new World(worldB);
            return a.Box.HasValue && b.Box.HasValue && BoxesMeet(a.Box.Value, ref placedA, b.Box.Value, ref placedB)
                && CollideModels(a.Boxes, worldA, b.Boxes, worldB);
        }

        /// <summary>Does the same test on two lists of boxes, such as the "BoundingBoxs" of a Tag.</summary>
        public static bool CollideModels(IList<BoundingBox> a, Matrix worldA, IList<BoundingBox> b, Matrix worldB)
        {
            if (a.Count == 0 || b.Count == 0) return false;
            World placedA = new World(worldA), placedB = new World(worldB);
            Bounds wholeB = b[0];
            for (int j = 1; j < b.Count; j++) wholeB = wholeB.With(b[j]);
            for (int i = 0; i < a.Count; i++)
            {
                if (!BoxesMeet(a[i], ref placedA, wholeB, ref placedB)) continue;
                for (int j = 0; j < b.Count; j++)
                {
                    if (BoxesMeet(a[i], ref placedA, b[j], ref placedB)) return true;
                }
            }
            return false;
        }

        // The separating-axis test. It tries the world's axes first, which are cheap, and then the cross product of
        // every two edge directions.
        static bool BoxesMeet(Bounds a, ref World worldA, Bounds b, ref World worldB)
        {
            for (int i = 0; i < 3; i++)
            {
                if (!OverlapOnAxis(ref a, ref worldA, ref b, ref worldB, Vec.Axis(i))) return false;
            }
            for (int i = 0; i < 6; i++)
            {
                Vec edge = i < 3 ? worldA[i] : worldB[i - 3];
                for (int j = i + 1; j < 6; j++)
                {
                    Vec axis = edge.Cross(j < 3 ? worldA[j] : worldB[j - 3]);
                    if (!OverlapOnAxis(ref a, ref worldA, ref b, ref worldB, axis)) return false;
                }
            }
            return true;
        }

        static bool OverlapOnAxis(ref Bounds a, ref World worldA, ref Bounds b, ref World worldB, Vec axis)
        {
            double lowA, highA, lowB, highB;
            worldA.ProjectBox(ref a, axis, out lowA, out highA);
            worldB.ProjectBox(ref b, axis, out lowB, out highB);
            return lowA <= highB && lowB <= highA;
        }
    }
}

namespace AssetProc
{
    using System;
    using System.Collections.Generic;
    using AssetProc.Internal;
    using Microsoft.Xna.Framework;

    /// <summary>Bounds that contain the model at every moment of one animation.</summary>
    public sealed class ClipBounds
    {
        public readonly string Name;
        public readonly float Seconds;
        public readonly BoundingBox Box;
        public readonly BoundingSphere Sphere;

        internal ClipBounds(Node node)
        {
            Name = node["name"].Text();
            Seconds = node["seconds"].Length();
            Box = node["box"].Box();
            Sphere = node["sphere"].Sphere();
        }
    }

    /// <summary>A bone. Box and Capsule are in the bone's own space, and Transform is its rest pose.</summary>
    public sealed class BoneBounds
    {
        public readonly string Name;
        /// <summary>The index of the nearest ancestor that is a bone, or null.</summary>
        public readonly int? Parent;
        public readonly Matrix Transform;
        public readonly BoundingBox Box;
        /// <summary>The hitbox. Null if every vertex of this bone is weighted more heavily to another bone.</summary>
        public readonly Capsule? Capsule;

        internal readonly Piece Hitbox;

        internal BoneBounds(Node node, int index)
        {
            Name = node["name"].Text();
            Parent = node["parent"].OrNull<int?>(item => item.Int());
            Transform = node["transform"].Transform();
            Box = node["box"].Box();
            Capsule = node["capsule"].OrNull<Capsule?>(item => new Capsule(item));
            if (Capsule.HasValue) Hitbox = new Piece(Capsule.Value.A, Capsule.Value.B, Capsule.Value.Radius, index);
        }
    }

    public static partial class Collision
    {
        /// <summary>
        /// Returns the box around a posed model, given one matrix for each of its bones, in order. Each matrix
        /// transforms from its bone's space to the space of the result, as Transform does for the rest pose. Throws
        /// ArgumentException if the model was built without bones, if the number of matrices is wrong, or for NaN.
        /// </summary>
        public static BoundingBox PoseBox(ModelBounds model, IList<Matrix> matrices)
        {
            BoneBounds[] bones = CheckedBones(model, matrices.Count);
            Bounds box = World.Checked(matrices[0]).Box(bones[0].Box);
            for (int i = 1; i < bones.Length; i++) box = box.With(World.Checked(matrices[i]).Box(bones[i].Box));
            return box.Rounded();
        }

        /// <summary>
        /// Returns the nearest hit on the bones' capsules, or null. The matrices are the same as for PoseBox. The hit's
        /// Collider is the bone's index.
        /// </summary>
        public static Hit? RaycastBones(
            ModelBounds model, IList<Matrix> matrices, Vector3 origin, Vector3 direction,
            float maxDistance = float.PositiveInfinity)
        {
            var search = new RaySearch(origin, direction, maxDistance);
            BoneBounds[] bones = CheckedBones(model, matrices.Count);
            for (int i = 0; i < bones.Length; i++) search.Cast(bones[i].Hitbox, World.Checked(matrices[i]));
            return search.Result();
        }

        static BoneBounds[] CheckedBones(ModelBounds model, int matrixCount)
        {
            BoneBounds[] bones = model.Bones;
            if (bones != null && bones.Length > 0 && bones.Length == matrixCount) return bones;
            throw new ArgumentException(model.Source + (
                bones == null ? " has no bones; set model.bones = true and build it again"
                : bones.Length == 0 ? " has no bones, since it draws nothing"
                : " takes a matrix for each of its " + bones.Length + " bones, not " + matrixCount));
        }
    }
}

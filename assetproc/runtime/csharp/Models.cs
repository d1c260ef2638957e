namespace AssetProc
{
    using System.Collections.Generic;
    using AssetProc.Internal;
    using Microsoft.Xna.Framework;

    /// <summary>
    /// The bounding volumes of a 3D model. Optional volumes are null unless the build asked for them.
    /// </summary>
    public sealed class ModelBounds
    {
        public readonly string Source;
        public readonly string Pose;
        public readonly int Triangles;
        /// <summary>Box and Sphere are null if the model has no triangles.</summary>
        public readonly BoundingBox? Box;
        public readonly BoundingSphere? Sphere;
        public readonly BoundingSphere? MinSphere;
        public readonly OrientedBox? Obb;
        public readonly Capsule? Capsule;
        public readonly Hull Hull;
        public readonly Geometry[] Geometries;
        public readonly ModelCollider[] Colliders;
        public readonly float? ColliderGap;
        /// <summary>Where the gap is largest. Null if there is no gap.</summary>
        public readonly Vector3? ColliderGapAt;
        public readonly string Body;
        public readonly Matrix? RootTransform;
        public readonly ClipBounds[] Clips;
        public readonly BoundingBox? AnimatedBox;
        public readonly BoundingSphere? AnimatedSphere;
        public readonly BoneBounds[] Bones;

        internal readonly BoundingBox[] Boxes;
        internal readonly Tree Tree, TreeWithSensors;

        internal ModelBounds(Node node)
        {
            Source = node["source"].Text();
            Pose = node["pose"].Text();
            Triangles = node["triangles"].Int();
            Box = node["box"].OrNull<BoundingBox?>(item => item.Box());
            Sphere = node["sphere"].OrNull<BoundingSphere?>(item => item.Sphere());
            MinSphere = node.OrNull<BoundingSphere?>("min_sphere", item => item.Sphere());
            Obb = node.OrNull<OrientedBox?>("obb", item => new OrientedBox(item));
            Capsule = node.OrNull<Capsule?>("capsule", item => new Capsule(item));
            Hull = node.OrNull("hull", item => new Hull(item));
            Geometries = node["geometries"].List(item => new Geometry(item));
            Colliders = node.OrNull("colliders", items => items.List(item => new ModelCollider(item)));
            ColliderGap = node.OrNull<float?>("collider_gap", item => item.Length());
            ColliderGapAt = node.OrNull<Vector3?>("collider_gap_at", item => item.Point3());
            Body = node.OrNull("body", item => item.Text());
            RootTransform = node.OrNull<Matrix?>("root_transform", item => item.Transform());
            Clips = node.OrNull("clips", items => items.List(item => new ClipBounds(item)));
            AnimatedBox = node.OrNull<BoundingBox?>("animated_box", item => item.Box());
            AnimatedSphere = node.OrNull<BoundingSphere?>("animated_sphere", item => item.Sphere());
            int bone = 0;
            Bones = node.OrNull("bones", items => items.List(item => new BoneBounds(item, bone++)));

            Tree = Colliders == null ? null : Tree.Build(Colliders, false);
            bool hasSensors = Colliders != null && System.Array.Exists(Colliders, Tree.IsSensor);
            TreeWithSensors = hasSensors ? Tree.Build(Colliders, true) : Tree;
            Boxes = new BoundingBox[Geometries.Length];
            for (int i = 0; i < Boxes.Length; i++) Boxes[i] = Geometries[i].Box;
        }

        /// <summary>Returns the first geometry of the node with this name, or throws KeyNotFoundException.</summary>
        public Geometry Geometry(string node)
        {
            foreach (Geometry geometry in Geometries)
            {
                if (geometry.Node == node) return geometry;
            }
            throw new KeyNotFoundException(Source + " has no geometry named '" + node + "'");
        }

        /// <summary>Returns the first clip with this name, or throws KeyNotFoundException.</summary>
        public ClipBounds Clip(string name)
        {
            for (int i = 0; Clips != null && i < Clips.Length; i++)
            {
                if (Clips[i].Name == name) return Clips[i];
            }
            throw new KeyNotFoundException(
                Source + " has no clip named '" + name + "'; model.clips (--clips) chooses them");
        }

        /// <summary>
        /// Returns a new dictionary like the one that XNA content processors store in Model.Tag, with the same keys.
        /// "BoundingBoxs" is a List of BoundingBox, and "BoundingSpheres" is a List of BoundingSphere. If the model has
        /// mesh colliders, "Vertices" is a Vector3[] with three clockwise corners for each triangle, and
        /// "BoundingSphere" is a sphere around them.
        /// </summary>
        public Dictionary<string, object> ToTag()
        {
            var spheres = new List<BoundingSphere>(Geometries.Length);
            foreach (Geometry geometry in Geometries) spheres.Add(geometry.Sphere);
            var tag = new Dictionary<string, object>
            {
                { "BoundingBoxs", new List<BoundingBox>(Boxes) },
                { "BoundingSpheres", spheres },
            };
            var corners = new List<Vector3>();
            foreach (ModelCollider mesh in Colliders ?? new ModelCollider[0])
            {
                if (mesh.Type != "mesh") continue;
                foreach (int[] triangle in mesh.Triangles)
                {
                    corners.Add(mesh.Vertices[triangle[0]]);
                    corners.Add(mesh.Vertices[triangle[2]]);
                    corners.Add(mesh.Vertices[triangle[1]]);
                }
            }
            if (corners.Count > 0 && Sphere.HasValue)
            {
                tag.Add("Vertices", corners.ToArray());
                tag.Add("BoundingSphere", MinSphere ?? Sphere.Value);
            }
            return tag;
        }
    }

    /// <summary>
    /// The triangles that one node draws with one material. Optional volumes are null unless the build asked for them.
    /// </summary>
    public sealed class Geometry
    {
        public readonly string Node;
        public readonly string[] Path;
        /// <summary>Null if the geometry has no material.</summary>
        public readonly string Material;
        public readonly int Triangles;
        public readonly BoundingBox Box;
        public readonly BoundingSphere Sphere;
        public readonly BoundingSphere? MinSphere;
        public readonly OrientedBox? Obb;
        public readonly Capsule? Capsule;
        public readonly Hull Hull;
        public readonly Hull[] Parts;
        public readonly BoundingBox? LocalBox;
        public readonly Matrix? Transform;

        internal Geometry(Node node)
        {
            Node = node["node"].Text();
            Path = node["path"].List(item => item.Text());
            Material = node["material"].OrNull(item => item.Text());
            Triangles = node["triangles"].Int();
            Box = node["box"].Box();
            Sphere = node["sphere"].Sphere();
            MinSphere = node.OrNull<BoundingSphere?>("min_sphere", item => item.Sphere());
            Obb = node.OrNull<OrientedBox?>("obb", item => new OrientedBox(item));
            Capsule = node.OrNull<Capsule?>("capsule", item => new Capsule(item));
            Hull = node.OrNull("hull", item => new Hull(item));
            Parts = node.OrNull("parts", items => items.List(item => new Hull(item)));
            LocalBox = node.OrNull<BoundingBox?>("local_box", item => item.Box());
            Transform = node.OrNull<Matrix?>("transform", item => item.Transform());
        }
    }

    /// <summary>A box that is rotated about its centre.</summary>
    public struct OrientedBox
    {
        public readonly Vector3 Center, HalfExtents;
        public readonly Quaternion Rotation;

        internal OrientedBox(Node node)
        {
            Center = node["center"].Point3();
            HalfExtents = node["half_extents"].Point3();
            float[] q = node["rotation"].Floats(4);
            Rotation = new Quaternion(q[0], q[1], q[2], q[3]);
        }
    }

    /// <summary>A capsule: every point within Radius of the segment from A to B.</summary>
    public struct Capsule
    {
        public readonly Vector3 A, B;
        public readonly float Radius;

        internal Capsule(Node node)
        {
            A = node["a"].Point3();
            B = node["b"].Point3();
            Radius = node["radius"].Length();
        }
    }

    /// <summary>A closed convex mesh.</summary>
    public sealed class Hull
    {
        public readonly Vector3[] Vertices;
        /// <summary>
        /// Three indices each, anticlockwise from outside. Note that XNA's front faces are clockwise.
        /// </summary>
        public readonly int[][] Triangles;

        internal Hull(Node node)
        {
            Vertices = node["vertices"].List(item => item.Point3());
            Triangles = node["triangles"].List(item => item.Ints(3));
        }
    }
}

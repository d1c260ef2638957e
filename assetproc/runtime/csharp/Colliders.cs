namespace AssetProc
{
    using System;
    using AssetProc.Internal;
    using Microsoft.Xna.Framework;

    /// <summary>One shape for a physics engine, in model space. Fields that its Type does not use are null.</summary>
    public sealed class ModelCollider
    {
        /// <summary>"box", "sphere", "capsule", "hull" or "mesh".</summary>
        public readonly string Type;
        /// <summary>The name of the collider's node, or null if it stands for the whole model.</summary>
        public readonly string Node;
        public readonly bool Authored;
        /// <summary>Null unless a physics key was set.</summary>
        public readonly ShapePhysics Physics;
        public readonly Vector3? Center, HalfExtents, A, B;
        public readonly Quaternion? Rotation;
        public readonly float? Radius;
        public readonly Vector3[] Vertices;
        /// <summary>
        /// Three indices each, anticlockwise from outside. Note that XNA's front faces are clockwise.
        /// </summary>
        public readonly int[][] Triangles;

        internal ModelCollider(Node node)
        {
            Type = node["type"].Text();
            Node = node["node"].OrNull(item => item.Text());
            Authored = node.OrNull("authored", item => item.Bool());
            Physics = node.OrNull("physics", item => new ShapePhysics(item));
            switch (Type)
            {
                case "box":
                    var box = new OrientedBox(node);
                    Center = box.Center;
                    HalfExtents = box.HalfExtents;
                    Rotation = box.Rotation;
                    break;
                case "sphere":
                    Center = node["center"].Point3();
                    Radius = node["radius"].Length();
                    break;
                case "capsule":
                    A = node["a"].Point3();
                    B = node["b"].Point3();
                    Radius = node["radius"].Length();
                    break;
                case "hull":
                case "mesh":
                    Vertices = node["vertices"].List(item => item.Point3());
                    Triangles = node["triangles"].List(item => item.Indices(3, Vertices.Length));
                    break;
                default:
                    throw node["type"].IsNot("box, sphere, capsule, hull or mesh");
            }
        }
    }

    /// <summary>The point where a ray first hits a model, in world space.</summary>
    public struct Hit
    {
        public readonly float Distance;
        public readonly Vector3 Point;
        /// <summary>The surface's normal, which has a length of 1 and faces the ray.</summary>
        public readonly Vector3 Normal;
        /// <summary>An index into the model's Colliders, or into its Bones for RaycastBones.</summary>
        public readonly int Collider;

        internal Hit(double distance, Vec point, Vec normal, int collider)
        {
            Distance = (float)distance;
            Point = point.Rounded();
            Normal = normal.Rounded();
            Collider = collider;
        }
    }

    public static partial class Collision
    {
        /// <summary>
        /// Returns the nearest hit on the model's colliders, or null. Triangles can be hit from either side. A ray that
        /// starts inside a convex collider hits it at distance 0. Throws ArgumentException if the model was built
        /// without colliders, if the direction is zero, or for NaN. Rays pass through sensors.
        /// </summary>
        public static Hit? Raycast(
            ModelBounds model, Matrix world, Vector3 origin, Vector3 direction,
            float maxDistance = float.PositiveInfinity)
        {
            var search = new RaySearch(origin, direction, maxDistance);
            search.Cast(CheckedTree(model), World.Checked(world));
            return search.Result();
        }

        /// <summary>
        /// Returns whether a capsule in world space overlaps the model's colliders by more than touching. The push
        /// moves the capsule out of its deepest contact, or is zero. For a sphere, pass the same point twice. Throws
        /// ArgumentException if the model was built without colliders, if the radius is negative, or for NaN.
        /// Sensors are ignored.
        /// </summary>
        public static bool CollideCapsule(
            ModelBounds model, Matrix world, Vector3 a, Vector3 b, float radius, out Vector3 push)
        {
            var search = new ContactSearch(a, b, radius);
            search.Collide(CheckedTree(model), World.Checked(world));
            push = search.Push.Rounded();
            return search.Deepest != null;
        }

        /// <summary>
        /// Returns whether any collider of one model touches or overlaps any collider of the other. A mesh collider is
        /// only a surface, so a shape that is entirely inside it does not collide. Throws ArgumentException if a model
        /// was built without colliders, or for NaN. Sensors count too.
        /// </summary>
        public static bool CollideColliders(
            ModelBounds first, Matrix firstWorld, ModelBounds second, Matrix secondWorld)
        {
            return PairSearch.AnyMeet(
                CheckedTree(first, true), World.Checked(firstWorld),
                CheckedTree(second, true), World.Checked(secondWorld));
        }

        static Tree CheckedTree(ModelBounds model, bool withSensors = false)
        {
            if (model.Colliders != null) return withSensors ? model.TreeWithSensors : model.Tree;
            throw new ArgumentException(
                model.Source + " has no colliders; set model.collider (--collider) and build it again");
        }
    }
}

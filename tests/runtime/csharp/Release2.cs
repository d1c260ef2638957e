// A game written against release 2. It uses each public name that release 2 added to AssetProc.cs, in the same ways as
// Release1.cs. Every later AssetProc.cs must compile with it, so never change this file.
// NO_XNA selects the types of `assetproc runtime csharp --no-xna`, which release 2 also added.

using System;
using System.Collections.Generic;
using AssetProc;
#if NO_XNA
using System.Numerics;
using BoundingBox = AssetProc.Box3;
using BoundingSphere = AssetProc.Sphere3;
using Matrix = System.Numerics.Matrix4x4;
using Point = System.Drawing.Point;
#else
using Microsoft.Xna.Framework;
#endif

static class Release2
{
    static class Any<T> { public static T Value = default(T); }

    // A List<T> converts to no other List, so Is<T>(TypeOf(value)) compiles only if the value's type is exactly T.
    static List<T> TypeOf<T>(T value) { return null; }
    static void Is<T>(List<T> type) { }
    static void IsClass<T>(T value) where T : class { }
    static void IsStruct<T>(T value) where T : struct { }

    delegate bool ShapeTest(FrameShape a, Placement atA, FrameShape b, Placement atB, out Vector2 push);

    static void Main()
    {
        Any<ShapeTest>.Value = Collision.CollideFrames;
        Any<Func<FrameShape, Placement, Vector2[][]>>.Value = Collision.PlacePolygons;
        Any<FrameShape>.Value = Any<Frame>.Value;
    }

    static void Use(ClipBounds it)
    {
        IsClass(it);
        Is<string>(TypeOf(it.Name));
        Is<float>(TypeOf(it.Seconds));
        Is<BoundingBox>(TypeOf(it.Box));
        Is<BoundingSphere>(TypeOf(it.Sphere));
    }

    static void Use(BoneBounds it)
    {
        IsClass(it);
        Is<string>(TypeOf(it.Name));
        Is<int?>(TypeOf(it.Parent));
        Is<Matrix>(TypeOf(it.Transform));
        Is<BoundingBox>(TypeOf(it.Box));
        Is<Capsule?>(TypeOf(it.Capsule));
    }

    static void UseCollision()
    {
        Is<BoundingBox>(TypeOf(Collision.PoseBox(Any<ModelBounds>.Value, Any<IList<Matrix>>.Value)));
        Collision.PoseBox(model: Any<ModelBounds>.Value, matrices: Any<IList<Matrix>>.Value);
        Collision.PoseBox(null, null);
        Is<Hit?>(TypeOf(Collision.RaycastBones(Any<ModelBounds>.Value, Any<IList<Matrix>>.Value, Any<Vector3>.Value, Any<Vector3>.Value, Any<float>.Value)));
        Collision.RaycastBones(model: Any<ModelBounds>.Value, matrices: Any<IList<Matrix>>.Value, origin: Any<Vector3>.Value, direction: Any<Vector3>.Value, maxDistance: Any<float>.Value);
        Collision.RaycastBones(Any<ModelBounds>.Value, Any<IList<Matrix>>.Value, Any<Vector3>.Value, Any<Vector3>.Value);
        Collision.RaycastBones(null, null, Any<Vector3>.Value, Any<Vector3>.Value, Any<float>.Value);
        Is<Vector2[][]>(TypeOf(Collision.PlacePolygons(Any<FrameShape>.Value, Any<Placement>.Value)));
        Collision.PlacePolygons(frame: Any<FrameShape>.Value, placement: Any<Placement>.Value);
        Is<bool>(TypeOf(Collision.CollideFrames(Any<FrameShape>.Value, Any<Placement>.Value, Any<FrameShape>.Value, Any<Placement>.Value, out Any<Vector2>.Value)));
        Collision.CollideFrames(a: Any<FrameShape>.Value, atA: Any<Placement>.Value, b: Any<FrameShape>.Value, atB: Any<Placement>.Value, push: out Any<Vector2>.Value);
        Is<Hit?>(TypeOf(Collision.Raycast(Any<ModelBounds>.Value, Any<Matrix>.Value, Any<Vector3>.Value, Any<Vector3>.Value, Any<float>.Value)));
        Collision.Raycast(model: Any<ModelBounds>.Value, world: Any<Matrix>.Value, origin: Any<Vector3>.Value, direction: Any<Vector3>.Value, maxDistance: Any<float>.Value);
        Collision.Raycast(Any<ModelBounds>.Value, Any<Matrix>.Value, Any<Vector3>.Value, Any<Vector3>.Value);
        Collision.Raycast(null, Any<Matrix>.Value, Any<Vector3>.Value, Any<Vector3>.Value, Any<float>.Value);
        Is<bool>(TypeOf(Collision.CollideCapsule(Any<ModelBounds>.Value, Any<Matrix>.Value, Any<Vector3>.Value, Any<Vector3>.Value, Any<float>.Value, out Any<Vector3>.Value)));
        Collision.CollideCapsule(model: Any<ModelBounds>.Value, world: Any<Matrix>.Value, a: Any<Vector3>.Value, b: Any<Vector3>.Value, radius: Any<float>.Value, push: out Any<Vector3>.Value);
        Collision.CollideCapsule(null, Any<Matrix>.Value, Any<Vector3>.Value, Any<Vector3>.Value, Any<float>.Value, out Any<Vector3>.Value);
        Is<bool>(TypeOf(Collision.CollideColliders(Any<ModelBounds>.Value, Any<Matrix>.Value, Any<ModelBounds>.Value, Any<Matrix>.Value)));
        Collision.CollideColliders(first: Any<ModelBounds>.Value, firstWorld: Any<Matrix>.Value, second: Any<ModelBounds>.Value, secondWorld: Any<Matrix>.Value);
        Collision.CollideColliders(null, Any<Matrix>.Value, null, Any<Matrix>.Value);
    }

    static void Use(ModelCollider it)
    {
        IsClass(it);
        Is<string>(TypeOf(it.Type));
        Is<string>(TypeOf(it.Node));
        Is<bool>(TypeOf(it.Authored));
        Is<Vector3?>(TypeOf(it.Center));
        Is<Vector3?>(TypeOf(it.HalfExtents));
        Is<Vector3?>(TypeOf(it.A));
        Is<Vector3?>(TypeOf(it.B));
        Is<Quaternion?>(TypeOf(it.Rotation));
        Is<float?>(TypeOf(it.Radius));
        Is<Vector3[]>(TypeOf(it.Vertices));
        Is<int[][]>(TypeOf(it.Triangles));
    }

    static void Use(Hit it)
    {
        IsStruct(it);
        Is<float>(TypeOf(it.Distance));
        Is<Vector3>(TypeOf(it.Point));
        Is<Vector3>(TypeOf(it.Normal));
        Is<int>(TypeOf(it.Collider));
    }

    static void Use(ModelBounds it)
    {
        Is<ClipBounds>(TypeOf(it.Clip(Any<string>.Value)));
        it.Clip(name: Any<string>.Value);
        it.Clip(null);
        Is<ModelCollider[]>(TypeOf(it.Colliders));
        Is<float?>(TypeOf(it.ColliderGap));
        Is<ClipBounds[]>(TypeOf(it.Clips));
        Is<BoundingBox?>(TypeOf(it.AnimatedBox));
        Is<BoundingSphere?>(TypeOf(it.AnimatedSphere));
        Is<BoneBounds[]>(TypeOf(it.Bones));
    }

    static void Use(FrameShape it)
    {
        IsClass(it);
        Is<string>(TypeOf(it.Method));
        Is<Box2?>(TypeOf(it.Box));
        Is<Circle?>(TypeOf(it.Circle));
        Is<Vector2[]>(TypeOf(it.Hull));
        Is<Vector2[][]>(TypeOf(it.Polygons));
        Is<float>(TypeOf(it.Area));
        Is<Vector2?>(TypeOf(it.Centroid));
        Is<Outline[]>(TypeOf(it.Outlines));
        Is<bool?>(TypeOf(it.Convex));
        Is<string>(TypeOf(it.Primitive));
        Is<Capsule2?>(TypeOf(it.Capsule));
        Is<ShapePhysics>(TypeOf(it.Physics));
    }

    static void Use(ShapePhysics it)
    {
        IsClass(it);
        Is<bool?>(TypeOf(it.Sensor));
        Is<bool?>(TypeOf(it.OneWay));
        Is<float?>(TypeOf(it.Friction));
        Is<float?>(TypeOf(it.Restitution));
        Is<float?>(TypeOf(it.Density));
        Is<long?>(TypeOf(it.Category));
        Is<long?>(TypeOf(it.CollidesWith));
    }

    static void Use(Capsule2 it)
    {
        IsStruct(it);
        Is<Vector2>(TypeOf(it.A));
        Is<Vector2>(TypeOf(it.B));
        Is<float>(TypeOf(it.Radius));
    }

    static void Use(Frame it)
    {
        Is<bool>(TypeOf(it.FlipX));
        Is<bool>(TypeOf(it.FlipY));
        Is<Point?>(TypeOf(it.Offset));
        Is<Dictionary<string, FrameShape>>(TypeOf(it.Shapes));
        Is<string>(TypeOf(it.Primitive));
        Is<Capsule2?>(TypeOf(it.Capsule));
        Is<ShapePhysics>(TypeOf(it.Physics));
    }

    static void Use(FrameTag it)
    {
        Is<string>(TypeOf(it.Direction));
    }

#if NO_XNA
    static void Use(Box3 it)
    {
        IsStruct(it);
        new Box3(Any<Vector3>.Value, Any<Vector3>.Value);
        new Box3(min: Any<Vector3>.Value, max: Any<Vector3>.Value);
        Is<Vector3>(TypeOf(it.Min));
        Is<Vector3>(TypeOf(it.Max));
    }

    static void Use(Sphere3 it)
    {
        IsStruct(it);
        new Sphere3(Any<Vector3>.Value, Any<float>.Value);
        new Sphere3(center: Any<Vector3>.Value, radius: Any<float>.Value);
        Is<Vector3>(TypeOf(it.Center));
        Is<float>(TypeOf(it.Radius));
    }

    static void UseRect(Frame it)
    {
        Is<System.Drawing.Rectangle>(TypeOf(it.Rect));
    }
#endif
}

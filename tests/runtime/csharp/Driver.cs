// Answers each line of words on standard input with a line of JSON. runtimes.py is the other end.

#pragma warning disable 8600, 8602, 8603, 8604, 8618, 8625 // nullable analysis, which is on for the runtime's sake

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using AssetProc;
#if NO_XNA
using System.Numerics;
using BoundingBox = AssetProc.Box3;
using BoundingSphere = AssetProc.Sphere3;
using ForwardStream = Microsoft.Xna.Framework.ForwardStream;
using Matrix = System.Numerics.Matrix4x4;
using Rectangle = System.Drawing.Rectangle;
#else
using Microsoft.Xna.Framework;
#endif

static class Driver
{
    static Queue<string> words;
    static LevelIndex index;

    static void Main()
    {
        var comma = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        comma.NumberFormat.NumberDecimalSeparator = ",";
        comma.NumberFormat.NumberGroupSeparator = ".";
        comma.NumberFormat.NegativeSign = "\u2212";
        System.Threading.Thread.CurrentThread.CurrentCulture = comma;
        for (string line; (line = Console.ReadLine()) != null; )
        {
            words = new Queue<string>(line.Split(' '));
            try
            {
                Console.WriteLine("[null, " + Json(Answer(words.Dequeue())) + "]");
            }
            catch (Exception fault)
            {
                Console.WriteLine(Json(new[] { fault.GetType().Name, fault.Message }));
            }
        }
    }

    static object Answer(string question)
    {
        switch (question)
        {
            case "sprite": return Sidecar.ReadSprite(Data());
            case "model": return Model();
            case "map": return Map();
            case "bundle": return Sidecar.ReadBundle(Data());
            case "sprite_file": return Sidecar.ReadSprite(File.OpenRead(Text()));
            case "frame": return Sidecar.ReadSprite(Data()).Frame(Text());
            case "layer": return Map().Level(Text()).Layer(Text());
            case "geometry": return Model().Geometry(Text());
            case "clip": return Model().Clip(Text());
            case "to_tag": return Model().ToTag();
            case "place_polygons": return Collision.PlacePolygons(Shape(), Placement());
            case "collide_frames":
                Vector2 push;
                return new object[] { Collision.CollideFrames(Shape(), Placement(), Shape(), Placement(), out push), push };
            case "collide_point": return Collision.CollidePoint(Shape(), Placement(), Point2());
            case "collide_rect": return new object[] { Collision.CollideRect(Shape(), Placement(), Rect(), out push), push };
            case "collide_circle":
                return new object[] { Collision.CollideCircle(Shape(), Placement(), Point2(), Number(), out push), push };
            case "raycast_frame": return Collision.RaycastFrame(Shape(), Placement(), Point2(), Point2(), Number());
            case "index":
                MapLayer[] layers = Map().Levels[0].Layers;
                string leftOut = Text();
                index = new LevelIndex(layers, shape => shape.Name != leftOut);
                return null;
            case "collide_level": return new object[] { CollideLevel(Point2(), Number() != 0 ? Point2() : (Vector2?)null, out push), push };
            case "overlap_level":
                var found = new List<MapShape> { null };
                return new object[] { OverlapLevel(found), found.Select(shape => shape.Name) };
            case "raycast_level":
                Hit2? hit = Collision.RaycastLevel(index, Point2(), Point2(), Number());
                return hit.HasValue ? new object[] { hit.Value.Distance, hit.Value.Point, hit.Value.Normal, hit.Value.Shape.Name } : null;
            case "garbage_2d": return Garbage2(Shape());
            case "transform_box": return Collision.TransformBox(new BoundingBox(Point(), Point()), World());
            case "transform_sphere": return Collision.TransformSphere(new BoundingSphere(Point(), Number()), World());
            case "collide_models": return Collision.CollideModels(Model(), World(), Model(), World());
            case "collide_boxes": return Collision.CollideModels(Boxes(), World(), Boxes(), World());
            case "raycast": return Collision.Raycast(Model(), World(), Point(), Point(), Number());
            case "collide_capsule":
                Vector3 way;
                return new object[] { Collision.CollideCapsule(Model(), World(), Point(), Point(), Number(), out way), way };
            case "collide_colliders": return Collision.CollideColliders(Model(), World(), Model(), World());
            case "pose_box": return Collision.PoseBox(Model(), Pose());
            case "raycast_bones": return Collision.RaycastBones(Model(), Pose(), Point(), Point(), Number());
            case "garbage": return Garbage(Shape(), Model());
            case "left_open":
                Stream stream = Data();
                Sidecar.ReadSprite(stream);
                return stream.CanRead;
            default: throw new NotSupportedException(question);
        }
    }

    static bool CollideLevel(Vector2 motion, Vector2? direction, out Vector2 push)
    {
        switch (Text())
        {
            case "rect": return Collision.CollideLevel(index, Rect(), out push, motion, direction);
            case "circle": return Collision.CollideLevel(index, new Circle(Point2(), Number()), out push, motion, direction);
            default: return Collision.CollideLevel(index, Shape(), Placement(), out push, motion, direction);
        }
    }

    static bool OverlapLevel(List<MapShape> found)
    {
        switch (Text())
        {
            case "point": return Collision.OverlapLevel(index, Point2(), found);
            case "rect": return Collision.OverlapLevel(index, Rect(), found);
            case "circle": return Collision.OverlapLevel(index, new Circle(Point2(), Number()), found);
            default: return Collision.OverlapLevel(index, Shape(), Placement(), found);
        }
    }

    // The fewest hits of any 2D query, and the bytes allocated by all of them, as a body moves across the level.
    static int[] Garbage2(FrameShape frame)
    {
        var found = new List<MapShape>(16);
        var hits = new int[12];
        long before = 0;
        for (int i = -1000; i < 1000; i++)
        {
            if (i == 0) before = GC.GetAllocatedBytesForCurrentThread();
            int x = (i + 1000) % 200, y = (i + 1000) % 1000 / 5;
            Vector2 point = new Vector2(x, y), down = new Vector2(0, 3), push;
            Placement at = new Placement(point, x), beside = new Placement(new Vector2(x + 1, y + y % 9));
            if (Collision.CollidePoint(frame, beside, point)) hits[0]++;
            if (Collision.CollideRect(frame, beside, new Rectangle(x, y, 9, 9), out push)) hits[1]++;
            if (Collision.CollideCircle(frame, beside, point, 8, out push)) hits[2]++;
            if (Collision.RaycastFrame(frame, beside, point, down).HasValue) hits[3]++;
            if (Collision.CollideLevel(index, frame, at, out push, down)) hits[4]++;
            if (Collision.CollideLevel(index, new Rectangle(x, y, 9, 20), out push, down, new Vector2(0, -1))) hits[5]++;
            if (Collision.CollideLevel(index, new Circle(point, 6), out push)) hits[6]++;
            if (Collision.OverlapLevel(index, frame, at, found)) hits[7]++;
            if (Collision.OverlapLevel(index, new Box2(x, y, 9, 20), found)) hits[8]++;
            if (Collision.OverlapLevel(index, new Circle(point, 6))) hits[9]++;
            if (Collision.OverlapLevel(index, point, found)) hits[10]++;
            if (Collision.RaycastLevel(index, point, down).HasValue) hits[11]++;
        }
        long bytes = GC.GetAllocatedBytesForCurrentThread() - before;
        return new[] { hits.Min(), (int)bytes };
    }

    // The hits in, and the bytes allocated by, a thousand rounds of a game loop.
    static int[] Garbage(FrameShape frame, ModelBounds model)
    {
        IList<BoundingBox> boxes = (List<BoundingBox>)model.ToTag()["BoundingBoxs"];
        var pose = new[] { Matrix.Identity, Matrix.Identity };
        var stretched = new Matrix(2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
        long before = 0;
        int hits = 0;
        for (int i = -1; i < 1000; i++)
        {
            if (i == 0) before = GC.GetAllocatedBytesForCurrentThread();
            Vector2 push;
            Matrix world = Matrix.CreateRotationY(i);
            if (Collision.CollideFrames(frame, new Placement(new Vector2(1, 0), i), frame, new Placement(new Vector2(0, 0)), out push)) hits++;
            if (Collision.CollideModels(model, world, model, Matrix.Identity)) hits++;
            if (Collision.CollideModels(boxes, world, boxes, Matrix.Identity)) hits++;
            Vector3 above = new Vector3(0.1f, 20, 0.1f), below = new Vector3(0.1f, -1, 0.1f), down = new Vector3(0, -1, 0), way;
            if (Collision.Raycast(model, world, above, down).HasValue) hits++;
            if (Collision.RaycastBones(model, pose, above, down).HasValue) hits++;
            if (Collision.CollideCapsule(model, i % 50 == 0 ? stretched : world, above, below, 1, out way)) hits++;
            if (Collision.CollideColliders(model, world, model, stretched)) hits++;
            Collision.PoseBox(model, pose);
            Collision.TransformBox(boxes[0], world);
            Collision.TransformSphere(model.Geometries[0].Sphere, world);
        }
        long bytes = GC.GetAllocatedBytesForCurrentThread() - before;
        return new[] { hits, (int)bytes };
    }

    static byte[] Bytes() { return Convert.FromBase64String(words.Dequeue()); }
    static Stream Data() { return new ForwardStream(new MemoryStream(Bytes())); }
    static string Text() { return System.Text.Encoding.UTF8.GetString(Bytes()); }
    static float Number() { return (float)double.Parse(words.Dequeue(), CultureInfo.InvariantCulture); }
    static ModelBounds Model() { return Sidecar.ReadModel(Data()); }
    static MapBounds Map() { return Sidecar.ReadMap(Data()); }
    static Vector2 Point2() { return new Vector2(Number(), Number()); }
    static Box2 Rect() { return new Box2(Number(), Number(), Number(), Number()); }
    static Matrix[] Pose() { return new int[(int)Number()].Select(_ => World()).ToArray(); }
    static Vector3 Point() { return new Vector3(Number(), Number(), Number()); }
    static List<BoundingBox> Boxes() { return (List<BoundingBox>)Model().ToTag()["BoundingBoxs"]; }

    static FrameShape Shape()
    {
        Frame frame = Sidecar.ReadSprite(Data()).Frames[0];
        return frame.Shapes.ContainsKey("hit") ? frame.Shapes["hit"] : frame;
    }

    static Placement Placement()
    {
        var position = new Vector2(Number(), Number());
        float rotation = Number(), x = Number(), y = Number();
        return x == y
            ? new Placement(position, rotation, x, Number() != 0, Number() != 0)
            : new Placement(position, rotation, new Vector2(x, y), Number() != 0, Number() != 0);
    }

    static Matrix World()
    {
        return new Matrix(
            Number(), Number(), Number(), Number(), Number(), Number(), Number(), Number(),
            Number(), Number(), Number(), Number(), Number(), Number(), Number(), Number());
    }

    // Every public field, so that one which the runtime lacks or adds is seen. XNA's tuples of numbers become lists.
    static string Json(object value)
    {
        if (value == null) return "null";
        if (value is bool) return (bool)value ? "true" : "false";
        if (value is float || value is int || value is long) return Convert.ToDouble(value).ToString("G17", CultureInfo.InvariantCulture);
        if (value is string) return "\"" + string.Concat(((string)value).Select(c => "\\u" + ((int)c).ToString("x4"))) + "\"";
        if (value is IDictionary)
        {
            var map = (IDictionary)value;
            return "{" + string.Join(", ", map.Keys.Cast<object>().Select(key => Json(key) + ": " + Json(map[key]))) + "}";
        }
        if (value is IEnumerable) return "[" + string.Join(", ", ((IEnumerable)value).Cast<object>().Select(Json)) + "]";
#if NO_XNA
        if (value is System.Drawing.Point point) return Json(new[] { point.X, point.Y });
        if (value is System.Drawing.Rectangle rect) return Json(new[] { rect.X, rect.Y, rect.Width, rect.Height });
#endif
        var fields = value.GetType().GetFields().OrderBy(field => field.MetadataToken).ToArray();
        return fields.All(field => field.FieldType.IsPrimitive)
            ? Json(fields.Select(field => field.GetValue(value)))
            : Json(fields.ToDictionary(field => "." + field.Name, field => field.GetValue(value)));
    }
}

namespace AssetProc
{
    using System;
    using System.Collections.Generic;
    using AssetProc.Internal;
    using Microsoft.Xna.Framework;

    /// <summary>
    /// A spatial index of the shapes in one or more layers. Build it once, when the level loads. If keep is given, only
    /// the shapes for which it returns true are indexed.
    /// </summary>
    public sealed class LevelIndex
    {
        internal readonly KdTree Tree;

        public LevelIndex(MapLayer layer, Predicate<MapShape> keep = null) : this(new[] { layer }, keep) { }

        public LevelIndex(IEnumerable<MapLayer> layers, Predicate<MapShape> keep = null)
        {
            var pieces = new List<LevelPiece>();
            foreach (MapLayer layer in layers)
            {
                foreach (MapShape shape in layer.Shapes)
                {
                    if (keep == null || keep(shape)) AddPieces(shape, pieces);
                }
            }
            Tree = KdTree.Build(pieces);
        }

        static void AddPieces(MapShape shape, List<LevelPiece> pieces)
        {
            bool sensor = shape.Physics != null && shape.Physics.Sensor == true;
            bool oneWay = shape.Physics != null && shape.Physics.OneWay == true;
            Role role = sensor || oneWay ? Role.Passable : Role.Solid;
            Body2 body = Body2.Of(shape, LevelPiece.Identity);
            for (int i = 0; i < body.Count; i++)
            {
                if (!body[i].IsEmpty) pieces.Add(new LevelPiece(body[i], role, shape));
            }
            Vector2[] line = shape.Polyline ?? new Vector2[0];
            for (int i = 1; i < line.Length; i++) AddSegment(line[i - 1], line[i], role, shape, pieces);
            if (!oneWay || sensor) return;

            // The edges that face upward are those that run from left to right.
            foreach (Vector2[] ring in EdgeRings(shape))
            {
                for (int i = 0; i < ring.Length; i++)
                {
                    Vector2 a = ring[i], b = ring[(i + 1) % ring.Length];
                    if (a.X < b.X) AddSegment(a, b, Role.OneWay, shape, pieces);
                }
            }
            for (int i = 1; i < line.Length; i++)
            {
                if (line[i - 1].X != line[i].X) AddSegment(line[i - 1], line[i], Role.OneWay, shape, pieces);
            }
        }

        // Prefers the outlines, because the polygons also have top edges inside the shape.
        static IEnumerable<Vector2[]> EdgeRings(MapShape shape)
        {
            if (shape.Outlines == null || shape.Outlines.Length == 0) return shape.Polygons;
            var rings = new List<Vector2[]>();
            foreach (Outline outline in shape.Outlines)
            {
                rings.Add(outline.Outer);
                rings.AddRange(outline.Holes);
            }
            return rings;
        }

        static void AddSegment(Vector2 a, Vector2 b, Role role, MapShape shape, List<LevelPiece> pieces)
        {
            var segment = new Piece2 { Ring = new[] { a, b }, At = LevelPiece.Identity };
            if (!segment.IsEmpty) pieces.Add(new LevelPiece(segment, role, shape));
        }
    }
}

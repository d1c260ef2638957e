namespace AssetProc.Internal
{
    using System;
    using System.Collections.Generic;
    using Microsoft.Xna.Framework;

    // A one-way piece is one top edge of a one-way shape. A passable piece stops nothing, but OverlapLevel reports it.
    enum Role { Solid, OneWay, Passable }

    // One convex piece of a level. It is a small struct, with no placement of its own, so that a leaf's pieces lie side
    // by side in memory. On a large level, a query spends much of its time waiting for memory.
    struct LevelPiece
    {
        public static readonly Placement Identity = new Placement(0, 0, 1, 1);

        public readonly Bounds2 Box;
        public readonly Role Role;
        public readonly MapShape Shape;
        readonly Vector2[] ring;
        readonly double radius;

        public LevelPiece(Piece2 piece, Role role, MapShape shape)
        {
            Box = piece.Box();
            Role = role;
            Shape = shape;
            ring = piece.Ring;
            radius = piece.Radius;
        }

        public Piece2 Piece { get { return new Piece2 { Ring = ring, At = Identity, Radius = radius }; } }

        // Returns false if the cell lies wholly outside one of the piece's slanted edges.
        public bool Reaches(Bounds2 cell)
        {
            cell = cell.Grown(radius + 1); // The extra pixel allows for rounding.
            Vector2 last = ring[ring.Length - 1];
            foreach (Vector2 point in ring)
            {
                double normalX = (double)point.Y - last.Y, normalY = (double)last.X - point.X;
                double x = normalX > 0 ? cell.Left : cell.Right, y = normalY > 0 ? cell.Top : cell.Bottom;
                if (normalX * normalY != 0 && (x - point.X) * normalX + (y - point.Y) * normalY > 0) return false;
                last = point;
            }
            return true;
        }
    }

    // A k-d tree, which divides the plane into cells that each touch only a few pieces.
    //
    // A level's merged polygons can be as long as the level. In a tree of bounding boxes they would enlarge every box
    // above them, and in a uniform grid they would fill thousands of cells. Here a piece is listed in each cell that it
    // really crosses, and a cell is only divided where it is crowded.
    sealed class KdTree
    {
        const int LeafPieces = 8, SmallestCell = 16;
        // The leaves together list at most this many pieces for each piece of the level, plus SpareEntries. This limits
        // the tree's size where many pieces lie on top of each other, so that no division separates them.
        const double EntriesPerPiece = 8, SpareEntries = 50000;

        public readonly LevelPiece[] Pieces; // This is null except in a leaf.
        public readonly int Axis; // 0 for x and 1 for y
        public readonly double At;
        public readonly KdTree Low, High;
        KdTree parent;

        KdTree(List<LevelPiece> pieces)
        {
            Pieces = pieces.ToArray();
        }

        KdTree(int axis, double at, KdTree low, KdTree high)
        {
            Axis = axis;
            At = at;
            Low = low;
            High = high;
            low.parent = high.parent = this;
        }

        public static KdTree Build(List<LevelPiece> pieces)
        {
            if (pieces.Count == 0) return new KdTree(pieces);
            Bounds2 cell = pieces[0].Box;
            foreach (LevelPiece piece in pieces)
            {
                cell = new Bounds2(
                    Math.Min(cell.Left, piece.Box.Left), Math.Min(cell.Top, piece.Box.Top),
                    Math.Max(cell.Right, piece.Box.Right), Math.Max(cell.Bottom, piece.Box.Bottom));
            }
            KdTree tree = Divide(pieces, cell, EntriesPerPiece * pieces.Count + SpareEntries);
            // Surround the level with empty cells, so that a ray that has left it does no more work.
            var none = new List<LevelPiece>();
            for (int axis = 0; axis < 2; axis++)
            {
                tree = new KdTree(axis, cell.High(axis), tree, new KdTree(none));
                tree = new KdTree(axis, cell.Low(axis), new KdTree(none), tree);
            }
            return tree;
        }

        // Returns the lowest node whose cell holds the whole box.
        public KdTree Around(ref Bounds2 box)
        {
            KdTree node = this;
            while (node.Pieces == null)
            {
                bool isHigh = box.Low(node.Axis) > node.At;
                if (!isHigh && box.High(node.Axis) >= node.At) break;
                node = isHigh ? node.High : node.Low;
            }
            return node;
        }

        // Returns the first leaf below this node whose cell touches the box.
        public KdTree FirstLeaf(ref Bounds2 box)
        {
            KdTree node = this;
            while (node.Pieces == null) node = box.Low(node.Axis) > node.At ? node.High : node.Low;
            return node;
        }

        // Returns the next leaf below top whose cell touches the box, or null. Climbing the tree needs no stack.
        public KdTree NextLeaf(KdTree top, ref Bounds2 box)
        {
            for (KdTree node = this; node != top; node = node.parent)
            {
                KdTree above = node.parent;
                if (node == above.Low && box.High(above.Axis) >= above.At) return above.High.FirstLeaf(ref box);
            }
            return null;
        }

        // Halves the cell's longer side, and shares maxEntries between the halves by their numbers of pieces.
        static KdTree Divide(List<LevelPiece> pieces, Bounds2 cell, double maxEntries)
        {
            double width = cell.Right - cell.Left, height = cell.Bottom - cell.Top;
            if (pieces.Count <= LeafPieces || Math.Max(width, height) <= SmallestCell) return new KdTree(pieces);
            int axis = width >= height ? 0 : 1;
            double at = (cell.Low(axis) + cell.High(axis)) / 2;
            var lowCell = new Bounds2(cell.Left, cell.Top, axis == 0 ? at : cell.Right, axis == 0 ? cell.Bottom : at);
            var highCell = new Bounds2(axis == 0 ? at : cell.Left, axis == 0 ? cell.Top : at, cell.Right, cell.Bottom);
            List<LevelPiece> low = new List<LevelPiece>(), high = new List<LevelPiece>();
            foreach (LevelPiece piece in pieces)
            {
                if (piece.Box.Low(axis) >= at) high.Add(piece);
                else if (piece.Box.High(axis) <= at) low.Add(piece);
                else
                {
                    if (piece.Reaches(lowCell)) low.Add(piece);
                    if (piece.Reaches(highCell)) high.Add(piece);
                }
            }
            int entries = low.Count + high.Count;
            bool divides = cell.Low(axis) < at && at < cell.High(axis);
            if (entries == 0 || entries > maxEntries || !divides) return new KdTree(pieces);
            double share = maxEntries / entries;
            return new KdTree(
                axis, at, Divide(low, lowCell, share * low.Count), Divide(high, highCell, share * high.Count));
        }
    }
}

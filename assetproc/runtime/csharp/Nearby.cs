namespace AssetProc.Internal
{
    // What a 2D query runs against: a level's tree or, if that is null, one placed shape.
    struct Target2
    {
        public readonly KdTree Tree;
        public readonly Body2 Shape;
        public readonly double Scale; // the size of one of the art's pixels

        public Target2(LevelIndex index) : this()
        {
            Tree = index.Tree;
            Scale = 1;
        }

        public Target2(FrameShape shape, Placement at) : this()
        {
            Shape = Body2.Of(shape, at);
            Scale = at.MinScale;
        }
    }

    // Steps through the target's pieces that may overlap a box. A piece that is in several cells may come up twice.
    struct Nearby
    {
        public Piece2 Piece;
        public Role Role;
        public MapShape Shape;

        Bounds2 box;
        KdTree top, leaf;
        int next;

        public Nearby(ref Target2 target, Bounds2 box) : this()
        {
            this.box = box;
            if (target.Tree == null) return;
            top = target.Tree.Around(ref box);
            leaf = top.FirstLeaf(ref box);
        }

        public bool Next(ref Target2 target)
        {
            for (; leaf != null; leaf = leaf.NextLeaf(top, ref box), next = 0)
            {
                while (next < leaf.Pieces.Length)
                {
                    LevelPiece found = leaf.Pieces[next++];
                    if (!box.Overlaps(found.Box)) continue;
                    Piece = found.Piece;
                    Role = found.Role;
                    Shape = found.Shape;
                    return true;
                }
            }
            while (next < target.Shape.Count)
            {
                Piece = target.Shape[next++];
                if (!Piece.IsEmpty && box.Overlaps(Piece.Box())) return true;
            }
            return false;
        }
    }
}

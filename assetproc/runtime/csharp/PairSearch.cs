namespace AssetProc.Internal
{
    // Walks two trees together, looking for a pair of pieces that touch or overlap.
    struct PairSearch
    {
        World worldA, worldB, intoA;

        public static bool AnyMeet(Tree a, World worldA, Tree b, World worldB)
        {
            if (a == null || b == null || !worldA.MakeInvertible() || !worldB.MakeInvertible()) return false;
            var search = new PairSearch { worldA = worldA, worldB = worldB, intoA = worldB.Then(worldA.Inverse()) };
            return search.Meet(a, b);
        }

        bool Meet(Tree a, Tree b)
        {
            Bounds box = intoA.Box(b.Box);
            return Meet(a, b, ref box);
        }

        // Descends into the larger subtree. The box is b's bounding box, in a's model space.
        bool Meet(Tree a, Tree b, ref Bounds box)
        {
            if (!a.Box.Meets(ref box)) return false;
            if (a.First != null && (b.First == null || a.Box.Diagonal() > box.Diagonal()))
            {
                return Meet(a.First, b, ref box) || Meet(a.Second, b, ref box);
            }
            if (b.First != null) return Meet(a, b.First) || Meet(a, b.Second);
            Convex one = new Convex((Piece)a, ref worldA), other = new Convex((Piece)b, ref worldB);
            double margins = one.Margin + other.Margin;
            return Convex.Separation(ref one, ref other, margins).Length() <= margins;
        }
    }
}

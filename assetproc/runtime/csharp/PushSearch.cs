namespace AssetProc.Internal
{
    using System;
    using Microsoft.Xna.Framework;

    // Finds the shortest move that takes a 2D body out of all the pieces of a shape or a level at once.
    //
    // Pushing a body out of each piece in turn makes it catch on the seams between them. Here a move only counts if it
    // leaves the body clear of every piece, so the result does not depend on how the ground was divided into pieces.
    //
    // The shortest such move ends with the body resting against some piece. So for each separating axis of each nearby
    // piece, the search moves the body out along that axis, and then slides it at right angles until it is clear.
    struct PushSearch
    {
        // A body that is buried among more pieces than this is pushed straight up, down, left or right, which costs far
        // less.
        const int MaxNearby = 64;
        const int RoundSteps = 6; // Newton's method takes this many steps to find where a body leaves a round edge.
        const double Epsilon = 1e-9;

        Target2 target;
        Body2 body;
        readonly Vec motion; // the body's last move, which decides whether a one-way piece stops it
        readonly double touch;

        Vec push;
        double reach; // A longer push than this is of no interest.
        // FindContact leaves the overlap here, with the moved part of the body and the piece that overlap.
        Overlap contact;
        Piece2 contactPart, contactPiece;

        public PushSearch(Target2 target, Body2 body, Vec motion) : this()
        {
            this.target = target;
            this.body = body;
            this.motion = motion;
            int first = 0;
            while (first < body.Count && body[first].IsEmpty) first++;
            if (first < body.Count) touch = Piece2.TouchAt(body[first].Box(), target.Scale);
        }

        // Finds the shortest move that leaves the body clear. Returns false if it is clear already.
        public bool Shortest(out Vector2 result)
        {
            if (FindContact(new Vec(), true))
            {
                // No move can be shorter than the one out of the deepest piece, and usually it is enough.
                double depth = contact.Depth;
                Vec move = new Vec(contact.X, contact.Y, 0) * depth;
                if (!FindContact(move, false)) push = move;
                for (reach = 2 * depth; push.IsZero; reach *= 2) TryNearbyAxes();
            }
            result = push.Rounded2();
            return !push.IsZero;
        }

        // Does the same, but only moves the body in one direction.
        public bool Along(Vec direction, out Vector2 result)
        {
            reach = double.PositiveInfinity;
            Slide(new Vec(), direction);
            result = push.Rounded2();
            return !push.IsZero;
        }

        void TryNearbyAxes()
        {
            double margin = reach;
            if (IsBuried())
            {
                TryAxis(new Overlap(0, 1, 0));
                TryAxis(new Overlap(0, 0, 1));
                return;
            }
            for (int i = 0; i < body.Count; i++)
            {
                Piece2 part = body[i];
                for (var near = new Nearby(ref target, part.Box().Grown(margin)); NextObstacle(ref part, ref near); )
                {
                    Overlap overlap;
                    for (int axis = 0; part.NextOverlap(ref near.Piece, ref axis, out overlap); )
                    {
                        if (overlap.Depth > 0) TryAxis(overlap);
                    }
                }
            }
        }

        bool IsBuried()
        {
            int count = 0;
            for (int i = 0; i < body.Count; i++)
            {
                Piece2 part = body[i];
                for (var near = new Nearby(ref target, part.Box().Grown(reach)); NextObstacle(ref part, ref near); )
                {
                    if (++count > MaxNearby) return true;
                }
            }
            return false;
        }

        void TryAxis(Overlap axis)
        {
            for (int side = 1; side >= -1 && axis.Depth < reach; side -= 2)
            {
                Slide(new Vec(axis.X, axis.Y, 0) * axis.Depth, new Vec(axis.Y, -axis.X, 0) * side);
            }
        }

        // Extends a move in a direction until the body is clear. If it is then within reach, it becomes the push.
        void Slide(Vec move, Vec step)
        {
            while (FindContact(move, false))
            {
                move += step * DistanceToClear(step);
                if (!(move.Length() < reach)) return;
            }
            push = move;
            reach = move.Length() - Epsilon;
        }

        // Returns whether the moved body overlaps any piece, and keeps the first or the deepest overlap.
        bool FindContact(Vec move, bool deepest)
        {
            double minDepth = touch;
            for (int i = 0; i < body.Count; i++)
            {
                Piece2 part = body[i].Moved(move.X, move.Y);
                for (var near = new Nearby(ref target, part.Box().Grown(-touch)); NextObstacle(ref part, ref near); )
                {
                    Overlap overlap;
                    if (!part.SmallestOverlap(ref near.Piece, minDepth, out overlap)) continue;
                    minDepth = overlap.Depth;
                    contact = overlap;
                    contactPart = part;
                    contactPiece = near.Piece;
                    if (!deepest) return true;
                }
            }
            return minDepth > touch;
        }

        bool NextObstacle(ref Piece2 part, ref Nearby near)
        {
            while (!part.IsEmpty && near.Next(ref target))
            {
                if (near.Role == Role.Solid || (near.Role == Role.OneWay && WasAbove(ref near.Piece))) return true;
            }
            return false;
        }

        // Returns whether an axis that points upward separated the body from the piece before its last move.
        bool WasAbove(ref Piece2 piece)
        {
            for (int i = 0; i < body.Count; i++)
            {
                Piece2 before = body[i].Moved(-motion.X, -motion.Y);
                bool above = before.IsEmpty;
                Overlap overlap;
                if (before.Radius > 0) // A slanted axis may separate a round body that is only beside the piece.
                {
                    above = before.SmallestOverlap(ref piece, double.NegativeInfinity, out overlap) && IsAbove(overlap);
                }
                for (int axis = 0; before.Radius == 0 && before.NextOverlap(ref piece, ref axis, out overlap); )
                {
                    above |= IsAbove(overlap);
                }
                if (!above) return false;
            }
            return true;
        }

        bool IsAbove(Overlap overlap)
        {
            return overlap.Depth <= 2 * touch && overlap.Y < -Epsilon;
        }

        // Returns how far the contact's part must move in a direction to come out on the far side of its piece.
        double DistanceToClear(Vec step)
        {
            double distance = contactPart.OverlapAlong(ref contactPiece, step.X, step.Y).Depth;
            // The part is now past the piece. Move it back for as long as some axis still separates the two.
            for (int steps = contactPart.Radius + contactPiece.Radius > 0 ? RoundSteps : 1; steps > 0; steps--)
            {
                Piece2 moved = contactPart.Moved(step.X * distance, step.Y * distance);
                double back = 0;
                Overlap overlap;
                for (int axis = 0; moved.NextOverlap(ref contactPiece, ref axis, out overlap); )
                {
                    double speed = overlap.X * step.X + overlap.Y * step.Y;
                    if (speed > Epsilon) back = Math.Min(back, overlap.Depth / speed);
                }
                distance += back;
            }
            return distance;
        }
    }
}

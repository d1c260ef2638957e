namespace AssetProc.Internal
{
    using System;
    using Microsoft.Xna.Framework;

    // Searches a 2D shape or a level for a ray's nearest hit.
    struct RaySearch2
    {
        // Pieces are enlarged by this fraction of the touching distance, so that no ray slips between two neighbours.
        const double Padding = 1.0 / 1024;
        const double Miss = double.PositiveInfinity;
        const double Farthest = 1e40; // This is past any float. Infinity would not do, because 0 times it is NaN.

        Target2 target;
        Vec start, step;
        double inverseX, inverseY, touch, limit;

        // These describe the crossing with the lowest rank so far, which is the hit. See CrossEdges.
        double rank, distance;
        Vec normal;
        MapShape shape;

        public static Hit2? Cast(Target2 target, Vector2 origin, Vector2 direction, double maxDistance)
        {
            Vec from = new Vec(origin.X, origin.Y, 0), way = new Vec(direction.X, direction.Y, 0);
            RaySearch.Check(from, way, maxDistance);
            var search = new RaySearch2 { target = target, step = way.Unit(), rank = Miss, distance = Miss };
            search.touch = Piece2.TouchAt(new Bounds2(from), target.Scale);
            return search.CastFrom(from, maxDistance);
        }

        Hit2? CastFrom(Vec origin, double maxDistance)
        {
            // A ray often starts on a surface, as one from a character's feet does. Start it just behind its origin, so
            // that it hits that surface from outside. If it is leaving the surface instead, start it just ahead.
            double offset = -2 * touch;
            MapShape inside;
            if (IsSolid(origin + step * offset, out inside))
            {
                offset = 2 * touch;
                if (IsSolid(origin + step * offset, out inside)) return new Hit2(0, origin, -step, inside);
            }
            start = origin + step * offset;
            limit = maxDistance - offset + touch * Padding;
            inverseX = RaySearch.Reciprocal(step.X);
            inverseY = RaySearch.Reciprocal(step.Y);
            if (target.Tree != null) Visit(target.Tree, 0, limit);
            for (int i = 0; i < target.Shape.Count; i++)
            {
                if (!target.Shape[i].IsEmpty) Cross(target.Shape[i], Role.Solid, null);
            }
            if (distance == Miss) return null;
            double fromOrigin = Math.Min(Math.Max(distance + offset, 0), maxDistance);
            return new Hit2(fromOrigin, origin + step * fromOrigin, normal, shape);
        }

        bool IsSolid(Vec point, out MapShape found)
        {
            for (var near = new Nearby(ref target, new Bounds2(point).Grown(touch)); near.Next(ref target); )
            {
                found = near.Shape;
                if (near.Role == Role.Solid && near.Piece.Contains(point, touch * Padding)) return true;
            }
            found = null;
            return false;
        }

        // Visits the cells along the ray from near to far. The ray is in this node's cell from enter to leave.
        void Visit(KdTree node, double enter, double leave)
        {
            while (node.Pieces == null)
            {
                double perPixel = node.Axis == 0 ? inverseX : inverseY, margin = touch * Math.Abs(perPixel);
                double middle = (node.At - (node.Axis == 0 ? start.X : start.Y)) * perPixel;
                KdTree near = perPixel > 0 ? node.Low : node.High, far = perPixel > 0 ? node.High : node.Low;
                if (middle - margin > leave)
                {
                    node = near;
                    continue;
                }
                if (middle + margin >= enter) Visit(near, enter, middle + margin < leave ? middle + margin : leave);
                if (middle - margin > enter) enter = middle - margin;
                if (enter > distance + touch) return;
                node = far;
            }
            Vec a = start + step * enter, b = start + step * Math.Min(leave, Farthest);
            Vec low = Vec.Min(a, b), high = Vec.Max(a, b);
            Bounds2 span = new Bounds2(low.X, low.Y, high.X, high.Y).Grown(touch);
            foreach (LevelPiece piece in node.Pieces)
            {
                if (piece.Role == Role.Passable || !span.Overlaps(piece.Box)) continue;
                Cross(piece.Piece, piece.Role, piece.Shape);
            }
        }

        void Cross(Piece2 piece, Role role, MapShape owner)
        {
            if (piece.Radius == 0)
            {
                CrossEdges(ref piece, role, owner);
                return;
            }
            Vec a = piece.Vertex(0), b = piece.Vertex(piece.Ring.Length - 1), outward;
            double steps = RaySearch.IntersectCapsule(a, b, piece.Radius, start, step, out outward);
            Offer(steps, steps, outward, owner);
        }

        // A ray that hits the ground exactly at a seam meets the surface and the hidden edge between two pieces at the
        // same distance. Of the edges that meet there, the one that leans most towards the ray is always part of the
        // surface. So each edge is ranked by its point that lies the touching distance nearer than the crossing, or
        // farther if the edge ends there.
        void CrossEdges(ref Piece2 piece, Role role, MapShape owner)
        {
            double padding = touch * Padding;
            Vec last = piece.Vertex(piece.Ring.Length - 1) - start;
            double lastSide = step.X * last.Y - step.Y * last.X;
            for (int i = 0; i < piece.Ring.Length; i++)
            {
                Vec next = piece.Vertex(i) - start;
                double side = step.X * next.Y - step.Y * next.X; // the vertex's signed distance from the ray's line
                bool crosses = lastSide > side && side <= padding && lastSide >= -padding;
                if (crosses && (role == Role.Solid || next.X > last.X))
                {
                    Vec edge = next - last;
                    double fraction = Math.Min(Math.Max(lastSide / (lastSide - side), 0), 1), lean = edge.Dot(step);
                    double crossing = last.Dot(step) + lean * fraction, nearEnd = last.Dot(step) + Math.Min(lean, 0);
                    double edgeRank = nearEnd + Math.Abs(crossing - nearEnd - touch * Math.Abs(lean) / edge.Length());
                    Offer(edgeRank, crossing, new Vec(edge.Y, 0 - edge.X, 0), owner);
                }
                last = next;
                lastSide = side;
            }
        }

        void Offer(double newRank, double newDistance, Vec outward, MapShape owner)
        {
            if (!(newDistance >= 0 && newDistance <= limit && newRank < rank)) return;
            rank = newRank;
            distance = newDistance;
            normal = outward.Unit();
            shape = owner;
        }
    }
}

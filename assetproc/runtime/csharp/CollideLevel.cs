namespace AssetProc
{
    using System;
    using System.Collections.Generic;
    using AssetProc.Internal;
    using Microsoft.Xna.Framework;

    public static partial class Collision
    {
        /// <summary>
        /// Returns whether a frame or a named shape overlaps the level's solid shapes by more than touching. The push
        /// is the shortest move that takes it out of all of them, or zero. Sensors are ignored.
        /// </summary>
        /// <remarks>
        /// motion is the move that the body has just made: a one-way shape stops the body only if it was above that
        /// shape before the move. direction allows only a push that points that way.
        /// </remarks>
        public static bool CollideLevel(
            LevelIndex index, FrameShape body, Placement placement, out Vector2 push,
            Vector2 motion = default(Vector2), Vector2? direction = null)
        {
            return PushOut(index, Body2.Of(body, placement), motion, direction, out push);
        }

        /// <summary>Does the same for a rectangle.</summary>
        public static bool CollideLevel(
            LevelIndex index, Box2 body, out Vector2 push, Vector2 motion = default(Vector2), Vector2? direction = null)
        {
            return PushOut(index, Body2.Of(body), motion, direction, out push);
        }

        /// <summary>Does the same for a circle.</summary>
        public static bool CollideLevel(
            LevelIndex index, Circle body, out Vector2 push,
            Vector2 motion = default(Vector2), Vector2? direction = null)
        {
            return PushOut(index, Body2.Of(body), motion, direction, out push);
        }

        /// <summary>
        /// Returns whether a frame or a named shape overlaps any shape of the level, including sensors and one-way
        /// shapes. If a list is given, it is cleared and filled with those shapes.
        /// </summary>
        public static bool OverlapLevel(
            LevelIndex index, FrameShape body, Placement placement, List<MapShape> found = null)
        {
            return FindShapes(index, Body2.Of(body, placement), false, found);
        }

        /// <summary>Does the same for a rectangle.</summary>
        public static bool OverlapLevel(LevelIndex index, Box2 body, List<MapShape> found = null)
        {
            return FindShapes(index, Body2.Of(body), false, found);
        }

        /// <summary>Does the same for a circle.</summary>
        public static bool OverlapLevel(LevelIndex index, Circle body, List<MapShape> found = null)
        {
            return FindShapes(index, Body2.Of(body), false, found);
        }

        /// <summary>Does the same for a point. A point on a shape's edge counts as inside it.</summary>
        public static bool OverlapLevel(LevelIndex index, Vector2 point, List<MapShape> found = null)
        {
            Vec at = Body2.Checked(point, "the point");
            return FindShapes(index, Body2.Dot(at.X, at.Y, 0), true, found);
        }

        /// <summary>
        /// Returns the nearest hit on the level's shapes, or null. Rays pass through sensors, and hit one-way shapes
        /// only from above. A ray that starts inside a solid shape hits it at distance 0. Throws ArgumentException if
        /// the direction is zero, or for NaN.
        /// </summary>
        public static Hit2? RaycastLevel(
            LevelIndex index, Vector2 origin, Vector2 direction, float maxDistance = float.PositiveInfinity)
        {
            return RaySearch2.Cast(new Target2(index), origin, direction, maxDistance);
        }

        static bool PushOut(LevelIndex index, Body2 body, Vector2 motion, Vector2? direction, out Vector2 push)
        {
            var search = new PushSearch(new Target2(index), body, Body2.Checked(motion, "the motion"));
            if (!direction.HasValue) return search.Shortest(out push);
            Vec way = Body2.Checked(direction.Value, "the push's direction");
            if (way.IsZero) throw new ArgumentException("the push's direction has no length");
            return search.Along(way.Unit(), out push);
        }

        static bool FindShapes(LevelIndex index, Body2 body, bool isPoint, List<MapShape> found)
        {
            if (found != null) found.Clear();
            var target = new Target2(index);
            for (int i = 0; i < body.Count; i++)
            {
                Piece2 part = body[i];
                if (part.IsEmpty && !isPoint) continue;
                Bounds2 box = part.Box();
                double touch = Piece2.TouchAt(box, 1);
                for (var near = new Nearby(ref target, box.Grown(isPoint ? touch : 0)); near.Next(ref target); )
                {
                    Overlap unused;
                    if (!part.SmallestOverlap(ref near.Piece, isPoint ? -touch : touch, out unused)) continue;
                    if (found == null) return true;
                    if (!found.Contains(near.Shape)) found.Add(near.Shape);
                }
            }
            return found != null && found.Count > 0;
        }
    }
}

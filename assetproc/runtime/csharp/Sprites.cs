namespace AssetProc
{
    using System.Collections.Generic;
    using AssetProc.Internal;
    using Microsoft.Xna.Framework;

    /// <summary>The shapes of an image.</summary>
    public sealed class SpriteBounds
    {
        public readonly string Source;
        public readonly Point Size;
        /// <summary>Null unless the sheet has tags.</summary>
        public readonly FrameTag[] Tags;
        public readonly Frame[] Frames;

        internal SpriteBounds(Node node)
        {
            Source = node["source"].Text();
            Size = node["size"].Pixels();
            Tags = node.OrNull("tags", tags => tags.List(tag => new FrameTag(tag)));
            Frames = node["frames"].List(frame => new Frame(frame));
        }

        /// <summary>Returns the first frame with this name, or throws KeyNotFoundException.</summary>
        public Frame Frame(string name)
        {
            foreach (Frame frame in Frames)
            {
                if (frame.Name == name) return frame;
            }
            throw new KeyNotFoundException(Source + " has no frame named '" + name + "'");
        }
    }

    /// <summary>One frame of a sprite. The frame is itself a shape, and may also have named shapes.</summary>
    public sealed class Frame : FrameShape
    {
        public readonly string Name;
        public readonly Rectangle Rect;
        public readonly bool Rotated;
        /// <summary>Whether the atlas mirrors the upright frame. The shapes are already mirrored to match.</summary>
        public readonly bool FlipX, FlipY;
        /// <summary>
        /// Where the upright pixels of Rect lie within the untrimmed frame. Null if it is not trimmed.
        /// </summary>
        public readonly Point? Offset;
        public readonly int? DurationMs;
        public readonly Point Size;
        public readonly Vector2 Origin;
        /// <summary>Null unless the frame has slices.</summary>
        public readonly Dictionary<string, Box2> Slices;
        /// <summary>The named shapes that are not empty in this frame. Never null.</summary>
        public readonly Dictionary<string, FrameShape> Shapes;

        internal Frame(Node node) : base(node)
        {
            Name = node["name"].Text();
            int[] rect = node["rect"].Ints(4);
            Rect = new Rectangle(rect[0], rect[1], rect[2], rect[3]);
            Rotated = node.OrNull("rotated", item => item.Bool());
            FlipX = node.OrNull("flip_x", item => item.Bool());
            FlipY = node.OrNull("flip_y", item => item.Bool());
            Offset = node.OrNull<Point?>("offset", item => item.Pixels());
            DurationMs = node.OrNull<int?>("duration_ms", item => item.Int());
            Size = node["size"].Pixels();
            Origin = node["origin"].Point2();
            Slices = node.OrNull("slices", items => items.Map(item => new Box2(item)));
            Shapes = node.OrNull("shapes", items => items.Map(item => new FrameShape(item)))
                ?? new Dictionary<string, FrameShape>();
        }
    }

    /// <summary>A named range of frames, which includes both First and Last.</summary>
    public sealed class FrameTag
    {
        public readonly string Name;
        public readonly int First, Last;
        /// <summary>"forward", "reverse", "pingpong" or "pingpong_reverse".</summary>
        public readonly string Direction;

        internal FrameTag(Node node)
        {
            Name = node["name"].Text();
            First = node["from"].Int();
            Last = node["to"].Int();
            Direction = node.OrNull("direction", item => item.Text()) ?? "forward";
        }
    }
}

namespace AssetProc
{
    using System.Collections.Generic;
    using AssetProc.Internal;
    using Microsoft.Xna.Framework;

    /// <summary>The shapes of a Tiled map, which is one level, or of an LDtk project.</summary>
    public sealed class MapBounds
    {
        public readonly string Source;
        public readonly MapLevel[] Levels;

        internal MapBounds(Node node)
        {
            Source = node["source"].Text();
            Levels = node["levels"].List(level => new MapLevel(level));
        }

        /// <summary>Returns the first level with this name, or throws KeyNotFoundException.</summary>
        public MapLevel Level(string name)
        {
            foreach (MapLevel level in Levels)
            {
                if (level.Name == name) return level;
            }
            throw new KeyNotFoundException(Source + " has no level named '" + name + "'");
        }
    }

    /// <summary>One level. Its shapes are in pixels from its top-left corner, with y down.</summary>
    public sealed class MapLevel
    {
        public readonly string Name;
        /// <summary>Where the level's top-left corner lies in its world.</summary>
        public readonly Point Position;
        public readonly Point Size;
        public readonly MapLayer[] Layers;

        internal MapLevel(Node node)
        {
            Name = node["name"].Text();
            Position = node["position"].Pixels();
            Size = node["size"].Pixels();
            Layers = node["layers"].List(layer => new MapLayer(layer));
        }

        /// <summary>Returns the first layer with this name, or throws KeyNotFoundException.</summary>
        public MapLayer Layer(string name)
        {
            foreach (MapLayer layer in Layers)
            {
                if (layer.Name == name) return layer;
            }
            throw new KeyNotFoundException("the level '" + Name + "' has no layer named '" + name + "'");
        }
    }

    public sealed class MapLayer
    {
        public readonly string Name;
        public readonly MapShape[] Shapes;

        internal MapLayer(Node node)
        {
            Name = node["name"].Text();
            Shapes = node["shapes"].List(shape => new MapShape(shape));
        }
    }

    /// <summary>All of a layer's tiles that have the same shape name and physics keys, or one object.</summary>
    public sealed class MapShape : FrameShape
    {
        /// <summary>Null for the tiles' own shapes, and for an object that has no name.</summary>
        public readonly string Name;
        /// <summary>Null unless the shape is an open line, which has no polygons.</summary>
        public readonly Vector2[] Polyline;

        internal MapShape(Node node) : base(node)
        {
            Name = node["name"].OrNull(item => item.Text());
            Polyline = node.OrNull("polyline", item => item.Ring());
        }
    }
}

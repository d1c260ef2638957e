namespace AssetProc
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using AssetProc.Internal;

    /// <summary>
    /// Loads sidecars in JSON or msgpack. Each method reads the stream to its end without seeking, and closes it. Each
    /// throws SidecarException for unusable data.
    /// </summary>
    public static class Sidecar
    {
        const int FormatVersion = 1;

        public static SpriteBounds ReadSprite(Stream stream)
        {
            return Read(stream, "sprite", node => new SpriteBounds(node));
        }

        public static ModelBounds ReadModel(Stream stream)
        {
            return Read(stream, "model", node => new ModelBounds(node));
        }

        public static MapBounds ReadMap(Stream stream)
        {
            return Read(stream, "map", node => new MapBounds(node));
        }

        public static Bundle ReadBundle(Stream stream)
        {
            return Read(stream, "bundle", node => new Bundle(node));
        }

        static T Read<T>(Stream stream, string kind, Func<Node, T> make)
        {
            if (stream == null) throw new ArgumentNullException("stream");
            string name = stream is FileStream ? ((FileStream)stream).Name : "the stream";
            var copy = new MemoryStream();
            using (stream) stream.CopyTo(copy);
            try
            {
                var root = new Node("the file", Parser.Parse(copy.GetBuffer(), (int)copy.Length));
                string found = KindOf(root);
                if (found != kind) throw new SidecarException("it holds a " + found + ", not a " + kind);
                return make(root);
            }
            catch (SidecarException error)
            {
                throw new SidecarException("cannot load " + name + ": " + error.Message);
            }
        }

        internal static string KindOf(Node record)
        {
            int version = record["assetproc"].Int();
            if (version > FormatVersion)
            {
                throw new SidecarException(
                    "it is in format " + version + ", and this AssetProc.cs reads up to " + FormatVersion +
                    "; replace it with what a newer `assetproc runtime csharp` prints");
            }
            string kind = record["kind"].Text();
            if (kind == "sprite" || kind == "model" || kind == "map" || kind == "bundle") return kind;
            throw record["kind"].IsNot("sprite, model, map or bundle");
        }
    }

    /// <summary>Thrown if a sidecar is damaged, is of the wrong kind, or is in a newer format.</summary>
    public sealed class SidecarException : Exception
    {
        internal SidecarException(string message) : base(message) { }

        internal static SidecarException Damaged(string how)
        {
            return new SidecarException("it is damaged or is not a sidecar (" + how + "); build it again");
        }
    }

    /// <summary>Many sidecars, each keyed by its asset's path from the root, such as "sprites/ship.png".</summary>
    public sealed class Bundle
    {
        public readonly Dictionary<string, SpriteBounds> Sprites = new Dictionary<string, SpriteBounds>();
        public readonly Dictionary<string, ModelBounds> Models = new Dictionary<string, ModelBounds>();
        public readonly Dictionary<string, MapBounds> Maps = new Dictionary<string, MapBounds>();

        internal Bundle(Node node)
        {
            foreach (var asset in node["assets"].Map(item => item))
            {
                string kind = Sidecar.KindOf(asset.Value);
                if (kind == "sprite") Sprites.Add(asset.Key, new SpriteBounds(asset.Value));
                else if (kind == "model") Models.Add(asset.Key, new ModelBounds(asset.Value));
                else if (kind == "map") Maps.Add(asset.Key, new MapBounds(asset.Value));
                else throw asset.Value["kind"].IsNot("sprite, model or map");
            }
        }
    }
}

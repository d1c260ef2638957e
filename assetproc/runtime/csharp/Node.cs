namespace AssetProc.Internal
{
    using System;
    using System.Collections.Generic;
    using Microsoft.Xna.Framework;

    // A parsed value, with its key for error messages. Each method converts it to a type or throws SidecarException.
    struct Node
    {
        readonly string key;
        readonly object value;

        public Node(string key, object value)
        {
            this.key = key;
            this.value = value;
        }

        public Node this[string name]
        {
            get
            {
                object found;
                if (Fields().TryGetValue(name, out found)) return new Node(name, found);
                throw SidecarException.Damaged("`" + name + "` is missing");
            }
        }

        // Reads a value that may be null.
        public T OrNull<T>(Func<Node, T> read)
        {
            return value == null ? default(T) : read(this);
        }

        // Reads a key that may be missing or null.
        public T OrNull<T>(string name, Func<Node, T> read)
        {
            return Fields().ContainsKey(name) ? this[name].OrNull(read) : default(T);
        }

        public T[] List<T>(Func<Node, T> read)
        {
            var items = value as List<object>;
            if (items == null) throw IsNot("a list");
            var list = new T[items.Count];
            for (int i = 0; i < list.Length; i++) list[i] = read(new Node(key, items[i]));
            return list;
        }

        public Dictionary<string, T> Map<T>(Func<Node, T> read)
        {
            var map = new Dictionary<string, T>();
            foreach (var field in Fields()) map.Add(field.Key, read(new Node(key, field.Value)));
            return map;
        }

        public string Text()
        {
            if (value is string) return (string)value;
            throw IsNot("text");
        }

        public bool Bool()
        {
            if (value is bool) return (bool)value;
            throw IsNot("true or false");
        }

        public int Int()
        {
            double number = value is double ? (double)value : double.NaN;
            if (Math.Abs(number) <= int.MaxValue && number == Math.Floor(number)) return (int)number;
            throw IsNot("a whole number");
        }

        // Reads a bit mask, which may need all 32 bits and so not fit an int. A double is exact up to 2^53.
        public long Bits()
        {
            double number = value is double ? (double)value : double.NaN;
            if (Math.Abs(number) <= 1L << 53 && number == Math.Floor(number)) return (long)number;
            throw IsNot("a bit mask");
        }

        public float Float()
        {
            float number = value is double ? (float)(double)value : float.NaN;
            if (Math.Abs(number) <= float.MaxValue) return number;
            throw IsNot("a finite number");
        }

        // Rejects a negative length here, before XNA or FNA throws its own exception for a negative radius.
        public float Length()
        {
            if (Float() >= 0) return Float();
            throw IsNot("a length");
        }

        public int[] Ints(int count)
        {
            return Counted(List(item => item.Int()), count);
        }

        public int[] Indices(int count, int vertices)
        {
            int[] indices = Ints(count);
            foreach (int index in indices)
            {
                if (index < 0 || index >= vertices) throw IsNot("a vertex's index");
            }
            return indices;
        }

        public float[] Floats(int count)
        {
            return Counted(List(item => item.Float()), count);
        }

        public Point Pixels()
        {
            int[] pair = Ints(2);
            return new Point(pair[0], pair[1]);
        }

        public Vector2 Point2()
        {
            float[] point = Floats(2);
            return new Vector2(point[0], point[1]);
        }

        public Vector3 Point3()
        {
            float[] point = Floats(3);
            return new Vector3(point[0], point[1], point[2]);
        }

        public Vector2[] Ring()
        {
            return List(item => item.Point2());
        }

        public BoundingBox Box()
        {
            return new BoundingBox(this["min"].Point3(), this["max"].Point3());
        }

        public BoundingSphere Sphere()
        {
            return new BoundingSphere(this["center"].Point3(), this["radius"].Length());
        }

        public Matrix Transform()
        {
            float[] m = Floats(16);
            return new Matrix(
                m[0], m[1], m[2], m[3], m[4], m[5], m[6], m[7], m[8], m[9], m[10], m[11], m[12], m[13], m[14], m[15]);
        }

        public SidecarException IsNot(string expected)
        {
            return SidecarException.Damaged("expected " + expected + " in `" + key + "`");
        }

        T[] Counted<T>(T[] numbers, int count)
        {
            if (numbers.Length == count) return numbers;
            throw IsNot(count + " numbers");
        }

        Dictionary<string, object> Fields()
        {
            if (value is Dictionary<string, object>) return (Dictionary<string, object>)value;
            throw IsNot("an object");
        }
    }
}

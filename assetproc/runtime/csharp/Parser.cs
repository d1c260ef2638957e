namespace AssetProc.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Text;

    // Parses JSON (RFC 8259) or msgpack into a tree of Dictionary, List, string, double, bool and null. It is written
    // out here because XNA 4 includes no parser for either format.
    sealed class Parser
    {
        // A bundle nests ten levels deep. This limit stops bad data from causing a stack overflow, which is fatal.
        const int MaxDepth = 100;

        static readonly Encoding Utf8 = new UTF8Encoding(false, true);
        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        readonly byte[] data;
        readonly int end;
        int at;

        Parser(byte[] data, int end)
        {
            this.data = data;
            this.end = end;
        }

        public static object Parse(byte[] data, int length)
        {
            var parser = new Parser(data, length);
            if (length >= 3 && data[0] == 0xEF && data[1] == 0xBB && data[2] == 0xBF) parser.at = 3;
            bool isMsgpack = parser.Peek() >= 0x80; // A msgpack map starts with such a byte, and JSON never does.
            object tree = isMsgpack ? parser.Msgpack(0) : parser.Json(0);
            if (parser.at < length) throw parser.Error("more data after the end");
            return tree;
        }

        // Reads a value and the white space on both sides of it.
        object Json(int depth)
        {
            if (depth > MaxDepth) throw Error("nesting too deep");
            SkipSpace();
            int first = Peek();
            object value =
                first == '{' ? JsonObject(depth) :
                first == '[' ? JsonArray(depth) :
                first == '"' ? JsonString() :
                Skip("true") ? true :
                Skip("false") ? false :
                Skip("null") ? null : (object)JsonNumber();
            SkipSpace();
            return value;
        }

        Dictionary<string, object> JsonObject(int depth)
        {
            var fields = new Dictionary<string, object>();
            Expect("{");
            SkipSpace();
            if (Skip("}")) return fields;
            do
            {
                SkipSpace();
                string key = JsonString();
                SkipSpace();
                Expect(":");
                fields[key] = Json(depth + 1);
            } while (Skip(","));
            Expect("}");
            return fields;
        }

        List<object> JsonArray(int depth)
        {
            var items = new List<object>();
            Expect("[");
            SkipSpace();
            if (Skip("]")) return items;
            do items.Add(Json(depth + 1)); while (Skip(","));
            Expect("]");
            return items;
        }

        string JsonString()
        {
            Expect("\"");
            var text = new StringBuilder();
            while (true)
            {
                int start = at;
                while (Peek() != '"' && Peek() != '\\') at++;
                text.Append(Decode(start, at - start));
                if (Next() == '"') return text.ToString();
                text.Append(JsonEscape());
            }
        }

        char JsonEscape()
        {
            char letter = (char)Next();
            int known = "\"\\/bfnrt".IndexOf(letter);
            if (known >= 0) return "\"\\/\b\f\n\r\t"[known];
            int code;
            if (letter == 'u' && int.TryParse(Decode(Take(4), 4), NumberStyles.AllowHexSpecifier, Invariant, out code))
            {
                return (char)code;
            }
            throw Error("a bad escape");
        }

        double JsonNumber()
        {
            int start = at;
            while ("0123456789.-+eE".IndexOf((char)Peek()) >= 0) at++;
            double number;
            if (double.TryParse(Decode(start, at - start), NumberStyles.Float, Invariant, out number)) return number;
            throw Error("expected a value");
        }

        void SkipSpace()
        {
            while (at < end && (data[at] == ' ' || data[at] == '\n' || data[at] == '\r' || data[at] == '\t')) at++;
        }

        bool Skip(string word)
        {
            for (int i = 0; i < word.Length; i++)
            {
                if (at + i == end) throw EndsEarly();
                if (data[at + i] != word[i]) return false;
            }
            at += word.Length;
            return true;
        }

        void Expect(string mark)
        {
            if (!Skip(mark)) throw Error("expected " + mark);
        }

        // Each type has a range of consecutive tags. Each tag doubles the width of the number or length that follows.
        object Msgpack(int depth)
        {
            if (depth > MaxDepth) throw Error("nesting too deep");
            int tag = Next();
            if (tag <= 0x7F) return (double)tag;
            if (tag <= 0x8F) return MsgpackMap(tag - 0x80, depth);
            if (tag <= 0x9F) return MsgpackArray(tag - 0x90, depth);
            if (tag <= 0xBF) return MsgpackString(tag - 0xA0);
            if (tag == 0xC0) return null;
            if (tag == 0xC1) throw Error("a byte that msgpack never uses");
            if (tag <= 0xC3) return tag == 0xC3;
            if (tag <= 0xC6) return SkipMsgpackBytes(Unsigned(1 << (tag - 0xC4)));
            if (tag <= 0xC9) return SkipMsgpackBytes(Unsigned(1 << (tag - 0xC7)) + 1);
            if (tag == 0xCA) return (double)BitConverter.ToSingle(BitConverter.GetBytes((int)Signed(4)), 0);
            if (tag == 0xCB) return BitConverter.Int64BitsToDouble(Signed(8));
            if (tag <= 0xCF) return (double)unchecked((ulong)Unsigned(1 << (tag - 0xCC)));
            if (tag <= 0xD3) return (double)Signed(1 << (tag - 0xD0));
            if (tag <= 0xD8) return SkipMsgpackBytes((1 << (tag - 0xD4)) + 1);
            if (tag <= 0xDB) return MsgpackString(Unsigned(1 << (tag - 0xD9)));
            if (tag <= 0xDD) return MsgpackArray(Unsigned(2 << (tag - 0xDC)), depth);
            if (tag <= 0xDF) return MsgpackMap(Unsigned(2 << (tag - 0xDE)), depth);
            return (double)(tag - 0x100);
        }

        // Nothing is allocated from the declared count, so a corrupt count just runs into the end of the data.
        List<object> MsgpackArray(long count, int depth)
        {
            var items = new List<object>();
            for (long i = 0; i < count; i++) items.Add(Msgpack(depth + 1));
            return items;
        }

        Dictionary<string, object> MsgpackMap(long count, int depth)
        {
            var fields = new Dictionary<string, object>();
            for (long i = 0; i < count; i++)
            {
                var key = Msgpack(depth + 1) as string;
                object value = Msgpack(depth + 1);
                if (key != null) fields[key] = value;
            }
            return fields;
        }

        string MsgpackString(long length)
        {
            return Decode(Take(length), (int)length);
        }

        // Skips binary data or an extension type. These can only appear under keys that this version does not read.
        object SkipMsgpackBytes(long length)
        {
            Take(length);
            return new object();
        }

        long Unsigned(int width)
        {
            long bits = 0;
            for (int i = 0; i < width; i++) bits = (bits << 8) | Next();
            return bits;
        }

        long Signed(int width)
        {
            int spare = 64 - 8 * width;
            return (Unsigned(width) << spare) >> spare;
        }

        string Decode(int start, int length)
        {
            try
            {
                return Utf8.GetString(data, start, length);
            }
            catch (ArgumentException)
            {
                throw Error("text that is not UTF-8");
            }
        }

        byte Peek()
        {
            if (at == end) throw EndsEarly();
            return data[at];
        }

        byte Next()
        {
            return data[Take(1)];
        }

        // Advances by count bytes, and returns the position where they start.
        int Take(long count)
        {
            if (count > end - at) throw EndsEarly();
            at += (int)count;
            return at - (int)count;
        }

        SidecarException Error(string what)
        {
            return SidecarException.Damaged(what + " at byte " + at);
        }

        static SidecarException EndsEarly()
        {
            return SidecarException.Damaged("it ends too soon");
        }
    }
}

// The C# half of queries.py: times the queries of a file against a sidecar, and prints CPU seconds.

using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using AssetProc;
using Microsoft.Xna.Framework;

static class Queries
{
    static void Main(string[] arguments)
    {
        byte[] bytes = File.ReadAllBytes(arguments[2]);
        var numbers = new float[bytes.Length / 4];
        Buffer.BlockCopy(bytes, 0, numbers, 0, bytes.Length);
        if (arguments[0] == "map") TimeMap(arguments[1], numbers);
        else TimeModel(arguments[1], numbers, float.Parse(arguments[3], CultureInfo.InvariantCulture));
    }

    // Each query has a ray's origin and direction, and a box's corner and size.
    static void TimeMap(string sidecar, float[] numbers)
    {
        double start = Cpu();
        var index = new LevelIndex(Sidecar.ReadMap(File.OpenRead(sidecar)).Levels[0].Layers);
        Console.WriteLine((Cpu() - start).ToString(CultureInfo.InvariantCulture));

        Func<int, Vector2> at = i => new Vector2(numbers[2 * i], numbers[2 * i + 1]);
        int count = numbers.Length / 8;
        Vector2 push;
        Time(count, i => Collision.OverlapLevel(index, at(4 * i)));
        Time(count, i => Collision.RaycastLevel(index, at(4 * i), at(4 * i + 1)).HasValue);
        Time(count, i => Collision.CollideLevel(index, new Box2(at(4 * i + 2), at(4 * i + 2) + at(4 * i + 3)), out push));
    }

    // Each query has a ray's origin and direction, and a capsule's two ends.
    static void TimeModel(string sidecar, float[] numbers, float radius)
    {
        double start = Cpu();
        ModelBounds model = Sidecar.ReadModel(File.OpenRead(sidecar));
        Console.WriteLine((Cpu() - start).ToString(CultureInfo.InvariantCulture));

        Func<int, Vector3> at = i => new Vector3(numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]);
        int count = numbers.Length / 12;
        Matrix world = Matrix.Identity;
        Vector3 push;
        Time(count, i => Collision.Raycast(model, world, at(4 * i), at(4 * i + 1)).HasValue);
        Time(count, i => Collision.CollideCapsule(model, world, at(4 * i + 2), at(4 * i + 3), radius, out push));
    }

    // Prints the time of one query in the fastest round. A round is too short for the process's CPU clock, but the
    // fastest of many rounds was not interrupted, and ran after the compiler had finished optimising.
    static void Time(int count, Func<int, bool> query)
    {
        double fastest = double.PositiveInfinity;
        int hits = 0;
        for (double start = Cpu(); Cpu() - start < 1.5; )
        {
            Stopwatch round = Stopwatch.StartNew();
            hits = 0;
            for (int i = 0; i < count; i++) hits += query(i) ? 1 : 0;
            fastest = Math.Min(fastest, round.Elapsed.TotalSeconds / count);
        }
        Console.WriteLine(fastest.ToString(CultureInfo.InvariantCulture) + " " + hits);
    }

    static double Cpu()
    {
        return Process.GetCurrentProcess().TotalProcessorTime.TotalSeconds;
    }
}

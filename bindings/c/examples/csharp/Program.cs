// cuesta from C#: heights, a chunk's plants, and an error. Given conformance/golden.txt, it checks their bits.
//
//     LD_LIBRARY_PATH=FOLDER/lib dotnet run [golden.txt]

using System.Runtime.InteropServices;
using static Cuesta;

Must(cuesta_recipe_from_preset("forest", out var recipe));
Must(cuesta_world_new(recipe, 0, out var world));

var heights = new float[33 * 33];
Must(cuesta_region_of_chunk(-1, 0, 32, 700, out var wide));
Must(cuesta_world_heights(world, wide, 0, heights, (nuint)heights.Length));
CheckGolden("world/forest/wide", MemoryMarshal.AsBytes(heights.AsSpan()).ToArray());

// Eastward, to the first chunk that has plants.
Plant[] plants = [];
for (var x = -1; plants.Length == 0; x++)
{
    Must(cuesta_region_of_chunk(x, 2, 24, 5, out var region));
    Must(cuesta_world_chunk(world, region, 0, 0, 0, out var chunk));
    using (chunk) plants = PlantsOf(chunk);
}
Console.WriteLine($"{plants.Length} plants, the first at {plants[0].X:F1}, {plants[0].Z:F1}");
CheckGolden("world/forest/plants", plants.OrderBy(plant => plant.Id).SelectMany(p =>
    new[] { p.Qx, p.Qy, p.Qz, p.Qw, p.Scale, p.X, p.Y, p.Z }.Select(BitConverter.DoubleToUInt64Bits)
        .Append(p.Id).Append(p.Kind).SelectMany(word => BitConverter.GetBytes(word))));

try { Must(cuesta_recipe_from_preset("forrest", out _)); }
catch (InvalidOperationException error) { Console.WriteLine(error.Message); }

world.Dispose();
recipe.Dispose();
return (int)cuesta_live_count();

// Each line of the file is the FNV-1a hash of a case's bytes, and its name.
void CheckGolden(string name, IEnumerable<byte> bytes)
{
    var line = $"{bytes.Aggregate(0xcbf29ce484222325, (hash, next) => (hash ^ next) * 0x100000001b3):x16} {name}";
    if (args.Length == 0) return;
    if (!File.ReadLines(args[0]).Contains(line)) throw new InvalidDataException($"not golden: {line}");
    Console.WriteLine($"golden: {line}");
}

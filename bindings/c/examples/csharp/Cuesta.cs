// The part of cuesta.h that the example needs. The rest is declared in the same way.

using System.Runtime.InteropServices;

static class Cuesta
{
    const string Library = "cuesta_c";

    /// One class serves every handle, since one function frees them all, on any thread.
    public sealed class Handle() : SafeHandle(0, true)
    {
        public override bool IsInvalid => handle == 0;
        protected override bool ReleaseHandle() => cuesta_free(handle) == 0;
    }

    public record struct Region(long X, long Z, uint Columns, uint Rows, double SpacingX, double SpacingZ);

    public record struct Plant(
        ulong Id, double X, double Y, double Z, float Qx, float Qy, float Qz, float Qw, float Scale, uint Kind);

    public static void Must(int status)
    {
        if (status != 0) throw new InvalidOperationException(Marshal.PtrToStringUTF8(cuesta_error_message()));
    }

    public static unsafe Plant[] PlantsOf(Handle chunk)
    {
        Must(cuesta_chunk_plants(chunk, out var plants, (nuint)sizeof(Plant), out var count));
        using (plants) return new Span<Plant>((void*)plants.DangerousGetHandle(), (int)count).ToArray();
    }

    [DllImport(Library)] static extern nint cuesta_error_message();
    [DllImport(Library)] static extern int cuesta_free(nint handle);
    [DllImport(Library)] public static extern nuint cuesta_live_count();
    [DllImport(Library)] public static extern int cuesta_recipe_from_preset(
        [MarshalAs(UnmanagedType.LPUTF8Str)] string name, out Handle recipe);
    [DllImport(Library)] public static extern int cuesta_world_new(Handle recipe, nint context, out Handle world);
    [DllImport(Library)] public static extern int cuesta_region_of_chunk(
        long x, long z, uint cells, double spacing, out Region region);
    [DllImport(Library)] public static extern int cuesta_world_heights(
        Handle world, in Region region, nint context, [Out] float[] heights, nuint capacity);
    [DllImport(Library)] public static extern int cuesta_world_chunk(
        Handle world, in Region region, nint parameters, nuint parametersSize, nint context, out Handle chunk);
    [DllImport(Library)] static extern int cuesta_chunk_plants(Handle chunk, out Handle plants, nuint plantSize, out nuint count);
}

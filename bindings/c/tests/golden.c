// Repeats cases of conformance/src through the header: noise, inputs, chunks, patches, rays and erosion.

#include "hashes.h"

static const uint64_t SEED = 0xC0FFEE00DEADBEEF;

static void fill_fbm(uint64_t seed, double wavelength, uint32_t octaves, cuesta_region region, float *values) {
    DEFAULT(cuesta_noise_params, params, cuesta_noise_defaults);
    params.seed = seed;
    params.wavelength = wavelength;
    params.octaves = octaves;
    cuesta_noise *noise;
    OK(cuesta_noise_new(&params, sizeof params, &noise));
    OK(cuesta_noise_grid(noise, region.origin, region.size, region.spacing, 0, values, region.size[0] * region.size[1]));
    cuesta_free(noise);
}

static void add_heights(cuesta_world *world, cuesta_region region) {
    size_t count = region.size[0] * region.size[1];
    float *heights = malloc(count * sizeof *heights);
    OK(cuesta_world_heights(world, &region, NULL, heights, count));
    add(heights, count * sizeof *heights);
    free(heights);
}

// The header has no `Seed::indexed`, so rust_hashes lists the coordinates that conformance draws with it.
static double distant[77 * 4];

static void survey(const char *name, cuesta_noise_params params) {
    static float values[71 * 9 * 2 * 2];
    const int64_t origin[] = {-35, -4, -1, 0};
    const uint32_t size[] = {71, 9, 2, 2}, dimensions = params.dimensions;
    const double spacing[] = {1.3, 1.3, 1.3, 1.3}, extremes[] = {0.0, -0.0, 1e-300, -1e30, 0x1.fffffffffffffp1023};
    cuesta_noise *noise;
    OK(cuesta_noise_new(&params, sizeof params, &noise));
    // Conformance's Worley noises are not fractals, and so ignore its footprint, which would fade their one octave here.
    const double footprint = params.basis >= CUESTA_WORLEY_F1 ? 0 : 2.6;
    for (int faded = 0; faded < 2; faded++) {
        OK(cuesta_noise_grid(noise, origin, size, spacing, faded * footprint, values, LENGTH(values)));
        add(values, (71 * 9 << (dimensions - 2)) * sizeof *values);
    }
    double points[82 * 4];
    for (size_t at = 0; at < 82 * dimensions; at++) {
        points[at] = at < 77 * dimensions ? distant[at] : extremes[at / dimensions - 77];
    }
    OK(cuesta_noise_at(noise, points, 82, 0, values, 82));
    add(values, 82 * sizeof *values);
    add(values + 65, 17 * sizeof *values);
    char full_name[80];
    snprintf(full_name, sizeof full_name, "noise/%ud/%s", (unsigned)dimensions, name);
    expect(full_name);
    cuesta_free(noise);
}

static void noises(uint32_t dimensions) {
    DEFAULT(cuesta_noise_params, plain, cuesta_noise_defaults);
    plain.seed = SEED;
    plain.wavelength = 21;
    plain.dimensions = dimensions;
    const struct {
        const char *name;
        uint32_t basis, fractal, octaves;
    } cases[] = {
        {"perlin", CUESTA_PERLIN, CUESTA_FBM, 1},    {"simplex", CUESTA_SIMPLEX, CUESTA_FBM, 1},
        {"value", CUESTA_VALUE, CUESTA_FBM, 1},      {"fbm", CUESTA_PERLIN, CUESTA_FBM, 6},
        {"billow", CUESTA_PERLIN, CUESTA_BILLOW, 4}, {"ridged", CUESTA_PERLIN, CUESTA_RIDGED, 5},
    };
    for (size_t at = 0; at < LENGTH(cases); at++) {
        cuesta_noise_params params = plain;
        params.basis = cases[at].basis;
        params.fractal = cases[at].fractal;
        params.octaves = cases[at].octaves;
        survey(cases[at].name, params);
    }
    if (dimensions == 4) return;
    const char *features[] = {"F1", "F2", "F2MinusF1", "CellValue"}, *metrics[] = {"Euclidean", "Manhattan", "Chebyshev"};
    plain.wavelength = 6;
    plain.basis = CUESTA_WORLEY_EDGE_DISTANCE;
    survey("worley/EdgeDistance", plain);
    for (uint32_t at = 0; at < 12; at++) {
        char name[40];
        snprintf(name, sizeof name, "worley/%s/%s", features[at / 3], metrics[at % 3]);
        plain.basis = CUESTA_WORLEY_F1 + at / 3;
        plain.metric = CUESTA_EUCLIDEAN + at % 3;
        survey(name, plain);
    }
}

static int by_id(const void *first, const void *second) {
    uint64_t a = ((const cuesta_plant *)first)->id, b = ((const cuesta_plant *)second)->id;
    return (a > b) - (a < b);
}

static void expect_of(const char *world, const char *part) {
    char name[80];
    snprintf(name, sizeof name, "world/%s/%s", world, part);
    expect(name);
}

// Frees the chunk.
static void expect_cover(const char *name, cuesta_chunk *chunk) {
    const uint32_t maps[] = {CUESTA_MAP_SLOPES,        CUESTA_MAP_MOISTURE, CUESTA_MAP_TEMPERATURES,
                             CUESTA_MAP_PRECIPITATION, CUESTA_MAP_COLOURS,  CUESTA_MAP_WEIGHTS};
    for (size_t at = 0; at < LENGTH(maps); at++) add_array(chunk, maps[at]);
    expect_of(name, "maps");

    cuesta_plant *plants;
    size_t count;
    OK(cuesta_chunk_plants(chunk, &plants, sizeof *plants, &count));
    cuesta_free(chunk);
    qsort(plants, count, sizeof *plants, by_id);
    for (cuesta_plant *plant = plants; plant < plants + count; plant++) {
        double pose[] = {plant->rotation[0], plant->rotation[1], plant->rotation[2], plant->rotation[3], plant->scale};
        uint64_t kind = plant->kind;
        ADD(pose), ADD(plant->position), ADD(plant->id), ADD(kind);
    }
    expect_of(name, "plants");
    cuesta_free(plants);
}

// Frees the world.
static void expect_ground(const char *name, cuesta_world *world) {
    const double above[] = {300, 500, -200}, direction[] = {-0.3, -1, 0.2};
    double origin[3];
    cuesta_ground start, hit;
    OK(cuesta_world_ground(world, above, &start, sizeof start));
    for (int axis = 0; axis < 3; axis++) origin[axis] = start.position[axis] + 9.0 * start.normal[axis];
    OK(cuesta_world_cast(world, origin, direction, 100, &hit, sizeof hit));
    if (hit.is_found) ADD(hit.normal), ADD(hit.height);
    ADD(start.normal), ADD(start.height);
    expect_of(name, "ray");

    cuesta_world *faded;
    OK(cuesta_world_with_footprint(world, 700, &faded));
    cuesta_free(world);
    add_heights(faded, chunk_region(-1, 0, 32, 700));
    expect_of(name, "faded");
    cuesta_free(faded);
}

static void forest(void) {
    cuesta_world *world = world_of(preset("forest"));
    cuesta_chunk *chunk = NULL;
    cuesta_chunk_info info = {0};
    for (int64_t x = -1; info.plant_count == 0; x++) {
        cuesta_region region = chunk_region(x, 2, 24, 5);
        cuesta_free(chunk);
        OK(cuesta_world_chunk(world, &region, NULL, 0, NULL, &chunk));
        OK(cuesta_chunk_describe(chunk, &info, sizeof info));
    }
    expect_cover("forest", chunk);
    expect_ground("forest", world);
}

static void planet(void) {
    cuesta_world *world = world_of(preset("planet"));
    cuesta_world_info info;
    cuesta_node node;
    cuesta_chunk *patch;
    const double direction[] = {cos(0.8) * sin(0.3), sin(0.8), cos(0.8) * cos(0.3)};
    OK(cuesta_world_describe(world, &info, sizeof info));
    OK(cuesta_world_node_at(world, direction, info.depth - 2, &node));
    OK(cuesta_world_patch(world, &node, 0, NULL, &patch));
    const float *positions;
    size_t count;
    OK(cuesta_chunk_array(patch, CUESTA_POSITIONS, &positions, &count));
    // Conformance's patch does not morph. So it has only the grid, and the ring of vertices for coarser neighbours.
    const size_t unmorphed = 3 * ((info.cells + 1) * (info.cells + 1) + 2 * info.cells);
    CHECK(count > unmorphed);
    add(positions, unmorphed * sizeof *positions);
    expect("world/planet/patch");
    expect_cover("planet", patch);
    expect_ground("planet", world);
}

// The text between the quotes that follow `marker` in a file of Rust.
static cuesta_recipe *recipe_in_rust(const char *path, const char *marker) {
    char *source = read_file(path), *text = strstr(source, marker);
    CHECK(text && strstr(text, "\"#;"));
    *strstr(text, "\"#;") = '\0';
    cuesta_recipe *recipe;
    OK(cuesta_recipe_from_text(path, text + strlen(marker), &recipe));
    free(source);
    return recipe;
}

static void inputs(void) {
    float hills[23 * 17];
    cuesta_heightmap survey = {.region = {{-11, 4}, {23, 17}, {3.1, 4.7}}, .heights = hills, .count = LENGTH(hills)};
    fill_fbm(5, 30, 3, survey.region, hills);
    for (size_t at = 0; at < LENGTH(hills); at++) hills[at] *= 40;

    cuesta_recipe *recipe = recipe_in("conformance/every-kind.toml");
    OK(cuesta_recipe_set_input(recipe, "survey", &survey, sizeof survey));
    cuesta_world *world = world_of(recipe), *faded;
    cuesta_world_info info;
    OK(cuesta_world_describe(world, &info, sizeof info));
    add_heights(world, info.region);
    expect("world/every-kind");
    cuesta_free(world);

    const cuesta_region region = {{-9, -5}, {24, 16}, {37, 37}};
    recipe = recipe_in_rust("conformance/src/world.rs", "const FINISHED: &str = r#\"");
    survey.placement = CUESTA_AT_METRES;
    survey.north_west[0] = -103, survey.north_west[1] = 7.5;
    OK(cuesta_recipe_set_input(recipe, "survey", &survey, sizeof survey));
    OK(cuesta_world_new(recipe, NULL, &world));
    OK(cuesta_world_with_footprint(world, 37, &faded));
    add_heights(faded, region);
    expect("world/finish/endless");
    cuesta_free(faded);
    cuesta_free(world);

    survey.placement = CUESTA_AT_DEGREES;
    survey.north_west[0] = 20, survey.north_west[1] = 85;
    survey.region.spacing[0] = 360.0 / 23, survey.region.spacing[1] = 180.0 / 23;
    OK(cuesta_recipe_set(recipe, "planet.radius", "2000"));
    OK(cuesta_recipe_set_input(recipe, "survey", &survey, sizeof survey));
    add_heights(world = world_of(recipe), region);
    expect("world/finish/planet");
    cuesta_free(world);
}

static void erosion(void) {
    enum { COUNT = 57 * 41 };
    static float heights[COUNT], rainfall[COUNT], hardness[COUNT], flow[COUNT], wear[COUNT], deposit[COUNT], water[COUNT];
    const cuesta_region region = {{-30, 7000000000}, {57, 41}, {20, 30}};
    uint64_t rain, rock;
    OK(cuesta_seed_named(5, "rain", &rain));
    OK(cuesta_seed_named(5, "rock", &rock));
    fill_fbm(5, 500, 4, region, heights);
    fill_fbm(rain, 700, 1, region, rainfall);
    fill_fbm(rock, 300, 1, region, hardness);
    for (size_t at = 0; at < COUNT; at++) {
        heights[at] = fminf(heights[at] * 200, 30);
        rainfall[at] = fabsf(rainfall[at]);
        hardness[at] = fabsf(hardness[at]) * 0.9f;
    }
    DEFAULT(cuesta_erode_params, params, cuesta_erode_defaults);
    params.seed = 5, params.sea_level = -150, params.valley_spacing = 800, params.lakes = 0.3f;
    params.map_count = COUNT, params.rainfall = rainfall, params.hardness = hardness;
    params.flow = flow, params.wear = wear, params.deposit = deposit, params.water = water;
    cuesta_river *rivers;
    size_t count;
    OK(cuesta_erode(&region, heights, COUNT, &params, sizeof params, NULL, &rivers, sizeof *rivers, &count));
    cuesta_free(rivers);
    ADD(heights), expect("erosion/eroder-v2/heights");
    ADD(flow), expect("erosion/eroder-v2/flow");
    ADD(wear), expect("erosion/eroder-v2/wear");
    ADD(deposit), expect("erosion/eroder-v2/deposit");
    ADD(water), expect("erosion/eroder-v2/water");
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    char *from_rust = read_file(argv[1]), *cursor = strstr(from_rust, "distant:");
    CHECK(cursor != NULL);
    cursor += strlen("distant:");
    for (size_t at = 0; at < LENGTH(distant); at++) distant[at] = strtod(cursor, &cursor);
    free(from_rust);

    expected = read_file("conformance/golden.txt");
    for (uint32_t dimensions = 2; dimensions <= 4; dimensions++) noises(dimensions);
    forest();
    planet();
    inputs();
    erosion();
    CHECK(cuesta_live_count() == 0);
    printf("%zu golden hashes\n", matched);
    return 0;
}

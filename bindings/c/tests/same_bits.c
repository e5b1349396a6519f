// Makes the calls of rust_hashes.rs through the header, and gets every hash that it printed.

#include "hashes.h"

static void add_text(const char *text) { add(text, strlen(text)); }

// These two free their lists.
static void add_plants(cuesta_plant *plants, size_t count) {
    for (size_t at = 0; at < count; at++) {
        ADD(plants[at].id), ADD(plants[at].position), ADD(plants[at].rotation), ADD(plants[at].scale), ADD(plants[at].kind);
    }
    OK(cuesta_free(plants));
}

static void add_rivers(cuesta_river *rivers, size_t count) {
    for (size_t at = 0; at < count; at++) {
        const cuesta_river river = rivers[at];
        add(river.points, 3 * river.point_count * sizeof(double));
        add(river.widths, river.point_count * sizeof(float));
        add(river.discharges, river.point_count * sizeof(float));
        ADD(river.mouth), ADD(river.joins);
    }
    OK(cuesta_free(rivers));
}

static void add_maps(cuesta_chunk *chunk) {
    add_array(chunk, CUESTA_MAP_HEIGHTS), add_array(chunk, CUESTA_MAP_WATER);
    add_array(chunk, CUESTA_MAP_CURRENTS), add_array(chunk, CUESTA_MAP_HOLES);
}

static cuesta_chunk_info add_vertices(cuesta_chunk *chunk) {
    cuesta_chunk_info info;
    OK(cuesta_chunk_describe(chunk, &info, sizeof info));
    ADD(info.origin), add_array(chunk, CUESTA_POSITIONS), add_array(chunk, CUESTA_NORMALS), add_array(chunk, CUESTA_UVS);
    return info;
}

static void add_indices(cuesta_chunk *chunk, uint32_t seams) {
    uint32_t *indices;
    size_t count;
    OK(cuesta_chunk_indices(chunk, seams, &indices, &count));
    add(indices, count * sizeof *indices);
    OK(cuesta_free(indices));
}

static void description(cuesta_world *world) {
    cuesta_world_info info;
    cuesta_biome *biomes;
    cuesta_kind *kinds;
    cuesta_preset *presets;
    size_t count;
    OK(cuesta_world_describe(world, &info, sizeof info));
    CHECK(info.radius == 0 && info.sea_level == 0);
    ADD(info.spacing), ADD(info.largest_stroke), ADD(info.height_range), ADD(info.cells), ADD(info.depth);
    ADD(info.biome_count);
    OK(cuesta_world_biomes(world, &biomes, sizeof *biomes, &count));
    for (size_t at = 0; at < count; at++) add_text(biomes[at].name), ADD(biomes[at].colour), CHECK(biomes[at].index == at);
    OK(cuesta_world_kinds(world, &kinds, sizeof *kinds, &count));
    for (size_t at = 0; at < count; at++) {
        add_text(kinds[at].name), ADD(kinds[at].colour), ADD(kinds[at].height), ADD(kinds[at].trunk_radius);
        CHECK(kinds[at].index == at);
    }
    OK(cuesta_presets(&presets, sizeof *presets, &count));
    for (size_t at = 0; at < count; at++) add_text(presets[at].name), add_text(presets[at].summary), add_text(presets[at].text);
    expect("description");
    cuesta_free(biomes), cuesta_free(kinds), cuesta_free(presets);
}

static void chunks(cuesta_world *world) {
    const cuesta_region region = chunk_region(0, 0, 64, 12);
    cuesta_chunk *chunk;
    cuesta_plant *plants;
    size_t count;
    OK(cuesta_world_chunk(world, &region, NULL, 0, NULL, &chunk));
    cuesta_chunk_info info = add_vertices(chunk);
    add_array(chunk, CUESTA_COLOURS), add_array(chunk, CUESTA_DEPTHS), add_maps(chunk), add_indices(chunk, 0);
    expect("chunk");
    OK(cuesta_chunk_plants(chunk, &plants, sizeof *plants, &count));
    add_plants(plants, count), expect("chunk/plants");
    CHECK(info.has_holes && info.has_water && info.size[0] == 65 && info.vertex_count == 65 * 65 && info.plant_count == count);
    cuesta_free(chunk);

    const cuesta_chunk_params params = {2, {0, 8, 0, 0}, 4, 3, 2};
    OK(cuesta_world_chunk(world, &region, &params, sizeof params, NULL, &chunk));
    add_vertices(chunk), add_array(chunk, CUESTA_MORPH_HEIGHTS), add_indices(chunk, 0);
    OK(cuesta_chunk_plants(chunk, &plants, sizeof *plants, &count));
    add_plants(plants, count), expect("chunk/stepped");
    cuesta_free(chunk);
}

static void patch(const char *name, cuesta_world *world, const double *point) {
    cuesta_world_info tree;
    cuesta_node node;
    cuesta_chunk *chunk;
    OK(cuesta_world_describe(world, &tree, sizeof tree));
    OK(cuesta_world_node_at(world, point, tree.depth - 1, &node));
    OK(cuesta_world_patch(world, &node, 0, NULL, &chunk));
    cuesta_chunk_info info = add_vertices(chunk);
    add_maps(chunk);
    const uint32_t arrays[] = {CUESTA_MORPH_POSITIONS, CUESTA_MORPH_NORMALS,         CUESTA_COLOURS,
                               CUESTA_DEPTHS,          CUESTA_WATER_POSITIONS,       CUESTA_MORPH_COLOURS,
                               CUESTA_MORPH_DEPTHS,    CUESTA_MORPH_WATER_POSITIONS, CUESTA_CURRENTS};
    for (size_t at = 0; at < LENGTH(arrays); at++) add_array(chunk, arrays[at]);
    ADD(info.height_range), ADD(info.has_water), ADD(info.has_holes), add_indices(chunk, 0x3883);
    cuesta_river *rivers;
    size_t count;
    OK(cuesta_chunk_rivers(chunk, &rivers, sizeof *rivers, &count));
    // The list must outlive the chunk.
    cuesta_free(chunk);
    add_rivers(rivers, count), expect(name);
}

static void add_sample(cuesta_noise *noise, const double *position) {
    float value;
    OK(cuesta_noise_at(noise, position, 1, 0, &value, 1));
    ADD(value), cuesta_free(noise);
}

static void rivers(void) {
    cuesta_recipe *recipe = preset("rivers");
    OK(cuesta_recipe_set_cache(recipe, 64 << 20));
    cuesta_world *world = world_of(recipe);

    // Nothing is in the cache yet.
    const double somewhere[] = {0, 0, 31000};
    cuesta_probe *probes;
    OK(cuesta_world_try_probe(world, somewhere, 1, NULL, &probes, sizeof *probes));
    CHECK(!probes[0].is_found), cuesta_free(probes);
    OK(cuesta_world_prefetch(world, somewhere[0], somewhere[2], 10, NULL));
    OK(cuesta_world_try_probe(world, somewhere, 1, NULL, &probes, sizeof *probes));
    CHECK(probes[0].is_found && probes[0].footprint == 0), cuesta_free(probes);

    cuesta_river *list;
    size_t count;
    OK(cuesta_world_rivers_in(world, &(cuesta_region){{-100, 12200}, {400, 400}, {2.5, 2.5}}, &list, sizeof *list, &count));
    const double *mid = list[0].points + 3 * (list[0].point_count / 2);
    const double points[] = {mid[0], mid[1], mid[2], mid[0] + 90, 0, mid[2] + 70}, wet[] = {mid[0], mid[2]};
    add_rivers(list, count), expect("rivers");
    patch("patch/river", world, points);

    OK(cuesta_world_probe(world, points, 2, NULL, &probes, sizeof *probes));
    for (cuesta_probe *probe = probes; probe < probes + 2; probe++) {
        ADD(probe->position), ADD(probe->normal), ADD(probe->height);
        if (probe->is_wet) ADD(probe->water_surface);
        ADD(probe->current), ADD(probe->speed), ADD(probe->biome), add(probe->weights, probe->biome_count * sizeof(float));
    }
    expect("probes"), cuesta_free(probes);

    float heights[21];
    cuesta_noise *layer, *output;
    OK(cuesta_world_true_heights(world, &(cuesta_region){{0, 3100}, {5, 4}, {10, 10}}, NULL, heights, 20));
    OK(cuesta_world_heights_at(world, wet, 1, heights + 20, 1));
    OK(cuesta_world_layer(world, "land", &layer));
    OK(cuesta_world_output(world, "water", &output));
    cuesta_free(world);
    ADD(heights), add_sample(layer, wet), add_sample(output, wet), expect("heights");
}

// Frees the world.
static void roads(const char *name, cuesta_world *world, cuesta_region region) {
    cuesta_world_info info;
    cuesta_node node;
    cuesta_site *sites[2];
    cuesta_road *roads[2];
    size_t site_counts[2], road_counts[2];
    OK(cuesta_world_describe(world, &info, sizeof info));
    OK(cuesta_world_sites_in(world, &region, &sites[0], sizeof **sites, &site_counts[0]));
    OK(cuesta_world_roads_in(world, &region, &roads[0], sizeof **roads, &road_counts[0]));
    OK(cuesta_world_node_at(world, sites[0]->position_in_space, info.depth, &node));
    OK(cuesta_world_sites_on(world, &node, &sites[1], sizeof **sites, &site_counts[1]));
    OK(cuesta_world_roads_on(world, &node, &roads[1], sizeof **roads, &road_counts[1]));
    cuesta_free(world);
    for (int list = 0; list < 2; list++) {
        for (size_t at = 0; at < site_counts[list]; at++) {
            const cuesta_site site = sites[list][at];
            ADD(site.id), ADD(site.position), ADD(site.position_in_space), ADD(site.radius), add_text(site.kind);
        }
        for (size_t at = 0; at < road_counts[list]; at++) {
            const cuesta_road road = roads[list][at];
            const size_t bytes = 3 * road.point_count * sizeof(double);
            ADD(road.id), ADD(road.sites), ADD(road.width), add(road.points, bytes), add(road.points_in_space, bytes);
            add(road.bridges, 2 * road.bridge_count * sizeof(size_t));
        }
        cuesta_free(sites[list]), cuesta_free(roads[list]);
    }
    expect(name);
}

static void edits(cuesta_world *world) {
    cuesta_stroke strokes[] = {
        stroke_at(CUESTA_RAISE, 105, 107, 29, 2.5f), stroke_at(CUESTA_LOWER, 90, 100, 15, 4),
        stroke_at(CUESTA_FLATTEN, 120, 109, 17, 3),  stroke_at(CUESTA_SMOOTH, 114, 120, 20, 0),
        stroke_at(CUESTA_PAINT, 109, 125, 22, 0),    stroke_at(CUESTA_FELL, 50, 60, 0, 0),
    };
    strokes[1].hardness = 0, strokes[2].strength = 0.6f, strokes[4].target = 1, strokes[5].target = 0xFEDCBA9876543210;
    // One player applies strokes, another their bytes, and a third loads what the first saved.
    cuesta_edits *players[3];
    uint8_t *bytes;
    size_t count;
    OK(cuesta_world_edits(world, &players[0]));
    OK(cuesta_edits_clone(players[0], &players[1]));
    for (size_t at = 0; at < LENGTH(strokes); at++) {
        OK(cuesta_world_apply(world, players[0], &strokes[at], sizeof *strokes));
        OK(cuesta_stroke_to_bytes(&strokes[at], sizeof *strokes, &bytes, &count));
        cuesta_stroke sent;
        OK(cuesta_stroke_from_bytes(bytes, count, &sent, sizeof sent));
        OK(cuesta_world_apply(world, players[1], &sent, sizeof sent));
        add(bytes, count), cuesta_free(bytes);
    }
    expect("edits/strokes");
    for (int player = 0; player < 3; player++) {
        cuesta_world *edited;
        float height;
        OK(cuesta_edits_to_bytes(players[player], &bytes, &count));
        if (player == 0) OK(cuesta_world_read_edits(world, bytes, count, &players[2]));
        OK(cuesta_world_with_edits(world, players[player], &edited));
        OK(cuesta_world_heights_at(edited, (double[]){100, 104}, 1, &height, 1));
        add(bytes, count), ADD(height), expect("edits/saved");
        cuesta_free(bytes), cuesta_free(edited), cuesta_free(players[player]);
    }
    matched -= 2;
}

static void stream(const char *name, cuesta_world *world, const cuesta_streamer_params *params, cuesta_viewer viewer) {
    cuesta_streamer *streamer;
    OK(cuesta_streamer_new(world, params, sizeof *params, &streamer));
    for (int frame = 0; frame < 24; frame++) {
        viewer.position[0] = frame * 40, viewer.position[1] = 90, viewer.position[2] = 200;
        cuesta_event *events;
        size_t count;
        OK(cuesta_streamer_update(streamer, &viewer, sizeof viewer, 1, &events, sizeof *events, &count));
        for (size_t at = 0; at < count; at++) {
            const uint64_t number = events[at].action == CUESTA_CANCEL ? events[at].job : events[at].payload;
            ADD(events[at].action), ADD(number);
            if (events[at].action <= CUESTA_RESTITCH) ADD(events[at].seams), ADD(events[at].morph_range);
        }
        cuesta_free(events);
        OK(cuesta_streamer_visible(streamer, &viewer, sizeof viewer, &events, sizeof *events, &count));
        for (size_t at = 0; at < count; at++) ADD(events[at].seams), ADD(events[at].morph_range);
        cuesta_free(events);

        cuesta_job *jobs;
        OK(cuesta_streamer_start_jobs(streamer, 8, &jobs, sizeof *jobs, &count));
        for (size_t at = 0; at < count; at++) {
            cuesta_chunk *chunk;
            OK(cuesta_world_patch(jobs[at].world, &jobs[at].node, INFINITY, NULL, &chunk));
            ADD(jobs[at].node.index), ADD(jobs[at].shortest_plant);
            OK(cuesta_streamer_finish(streamer, jobs[at].id, chunk, jobs[at].id));
            cuesta_free(chunk), cuesta_free(jobs[at].world);
        }
        cuesta_free(jobs);
    }
    expect(name), cuesta_free(streamer);
}

static void streams(cuesta_world *world) {
    DEFAULT(cuesta_viewer, viewer, cuesta_viewer_defaults);
    DEFAULT(cuesta_streamer_params, near, cuesta_streamer_defaults);
    cuesta_streamer_params screen = near;
    stream("stream/default", world, NULL, viewer);
    near.distance = 1.2, near.hysteresis = 0.4, near.morph = 0.5, near.budget = 40;
    stream("stream/near", world, &near, viewer);
    screen.screen_error = 9, screen.out_of_view = 0.3;
    stream("stream/screen", world, &screen, (cuesta_viewer){{0}, {1, -0.2, 0.1}, {0, 1, 0}, 0.8, {640, 480}});
}

enum { SAMPLES = 49 * 41 };
static const cuesta_region MAP = {{0, 0}, {49, 41}, {20, 20}};
static float shares[SAMPLES], hills[SAMPLES], water[SAMPLES];

static void fill(cuesta_noise_params params, float *values) {
    cuesta_noise *noise;
    OK(cuesta_noise_new(&params, sizeof params, &noise));
    OK(cuesta_noise_grid(noise, MAP.origin, MAP.size, MAP.spacing, 0, values, SAMPLES));
    cuesta_free(noise);
}

static void erode(const char *name, const cuesta_erode_params *params) {
    float heights[SAMPLES];
    cuesta_river *rivers;
    size_t count;
    memcpy(heights, hills, sizeof hills);
    OK(cuesta_erode(&MAP, heights, SAMPLES, params, sizeof *params, NULL, &rivers, sizeof *rivers, &count));
    ADD(heights), add_rivers(rivers, count), expect(name);
}

static void scatter(const char *name, const cuesta_scatter_params *params) {
    cuesta_plant *plants;
    size_t count;
    OK(cuesta_scatter(&MAP, hills, SAMPLES, params, sizeof *params, NULL, &plants, sizeof *plants, &count));
    add_plants(plants, count), expect(name);
}

static void own_heights(void) {
    DEFAULT(cuesta_noise_params, noise, cuesta_noise_defaults);
    noise.seed = 9, noise.wavelength = 400, noise.octaves = 3;
    fill(noise, hills);
    for (size_t at = 0; at < SAMPLES; at++) hills[at] *= 300, water[at] = hills[at] - 60;
    noise.basis = CUESTA_WORLEY_F1, noise.fractal = CUESTA_RIDGED, noise.wavelength = 300;
    noise.lacunarity = 2.3, noise.persistence = 0.4f, noise.gain = 1.5f, noise.jitter = 0.8f;
    fill(noise, shares);
    ADD(shares), expect("noise");

    erode("erode/default", NULL);
    DEFAULT(cuesta_erode_params, tuned, cuesta_erode_defaults);
    tuned.seed = 9, tuned.walls = 1 | 4, tuned.valley_spacing = 200, tuned.gully_spacing = 70, tuned.strength = 1.5f;
    tuned.talus_angle = 0.5f, tuned.rounding = 0.6f, tuned.deposition = 2, tuned.lakes = 0;
    tuned.map_count = SAMPLES, tuned.protect = shares;
    erode("erode/tuned", &tuned);

    scatter("scatter/default", NULL);
    cuesta_class classes[2] = {{0.3f, 0.6f, {-50, 90}, {-5, 70}, {0.5f, 2}, 0.7f, 0}};
    OK(cuesta_class_defaults(&classes[1], sizeof *classes));
    DEFAULT(cuesta_scatter_params, params, cuesta_scatter_defaults);
    params.seed = 9, params.distance = 14, params.sea_level = -20;
    params.classes = classes, params.class_size = sizeof *classes, params.class_count = 2;
    params.map_count = SAMPLES, params.density = params.chooser = shares, params.water = water;
    scatter("scatter/tuned", &params);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    expected = read_file(argv[1]);
    cuesta_world *world = valley();
    description(world);
    chunks(world);
    patch("patch/holed", world, (double[]){300, 0, 300});
    rivers();
    roads("roads/planet", world_of(recipe_in("bindings/c/tests/hamlets.toml")), chunk_region(0, 0, 2, 1000));
    roads("roads/map", world_of(recipe_in("bindings/c/tests/fords.toml")), chunk_region(0, 0, 3, 1000));
    edits(world);
    streams(world);
    own_heights();
    cuesta_free(world);

    // Its last line is for golden.c.
    size_t lines = 0;
    for (const char *at = expected; *at; at++) lines += *at == '\n';
    CHECK(matched == lines - 1 && cuesta_live_count() == 0);
    printf("%zu hashes are Rust's\n", matched);
    return 0;
}

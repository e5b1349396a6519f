// What only the binding promises: errors, structs that grow, changes, cancellation, and use from many threads.

#include "testing.h"
#include <pthread.h>
#include <sched.h>

static cuesta_world *world;
static size_t count;

static void an_error_has_a_code_a_message_and_a_line(void) {
    cuesta_recipe *recipe = (cuesta_recipe *)&count;
    cuesta_world *built;
    char *text;
    FAILS(cuesta_recipe_from_preset("forrest", &recipe), CUESTA_UNKNOWN, "Did you mean `forest`?");
    CHECK(recipe == NULL && cuesta_error_line() == 0);
    FAILS(cuesta_recipe_from_text("my.toml", "version = 2\n[terrain", &recipe), CUESTA_INVALID, "my.toml:2");
    CHECK(cuesta_error_line() == 2);

    OK(cuesta_recipe_from_text("my.toml",
                               "version = 1\n"
                               "terrain = { height = 'land', range = [0, 9] }\n"
                               "layers.land = { kind = 'add', inputs = ['survey', 'hills'] }\n"
                               "layers.hills = { kind = 'perlin', wavelength = 90, octaves = 99 }\n"
                               "layers.survey.kind = 'input'\n",
                               &recipe));
    FAILS(cuesta_recipe_check(recipe), CUESTA_INVALID, "`layers.hills.octaves` is 99");
    CHECK(cuesta_error_line() == 4);
    CHECK(cuesta_recipe_set(recipe, "version.minor", "1") != CUESTA_OK);
    OK(cuesta_recipe_set(recipe, "layers.hills.octaves", "3"));
    OK(cuesta_recipe_inputs(recipe, &text));
    CHECK(strcmp(text, "survey\n") == 0), cuesta_free(text);
    FAILS(cuesta_world_new(recipe, NULL, &built), CUESTA_MISSING, "survey");

    // A recipe of version 1 does not move a heightmap, and says so.
    const float level[4] = {0};
    const cuesta_heightmap map = {chunk_region(0, 0, 1, 10), level, 4, {500, 500}, CUESTA_AT_METRES, 0};
    OK(cuesta_recipe_set_input(recipe, "survey", &map, sizeof map));
    OK(cuesta_world_warnings(built = world_of(recipe), &text));
    CHECK(strstr(text, "georeferenced") && text[strlen(text) - 1] == '\n');
    cuesta_free(text), cuesta_free(built);
}

static void a_bad_number_is_named(void) {
    const double point[] = {100, 200, 100}, nowhere[] = {NAN, 0, INFINITY};
    cuesta_region region = chunk_region(0, 0, 1, 10);
    cuesta_node node = {7, 0, {0, 0}};
    cuesta_world *faded;
    cuesta_chunk *chunk;
    cuesta_noise *noise;
    cuesta_ground ground;
    cuesta_probe *probes;
    const float *values;
    uint32_t *indices;
    float heights[4];
    FAILS(cuesta_world_with_footprint(world, NAN, &faded), CUESTA_INVALID, "footprint");
    FAILS(cuesta_world_patch(world, &node, 0, NULL, &chunk), CUESTA_INVALID, "face");
    FAILS(cuesta_world_node_at(world, point, UINT32_MAX, &node), CUESTA_INVALID, "level");
    FAILS(cuesta_world_node_at(world, nowhere, 0, &node), CUESTA_INVALID, "point");
    FAILS(cuesta_world_cast(world, point, (double[]){0, 0, 0}, 9, &ground, sizeof ground), CUESTA_INVALID, "direction");
    FAILS(cuesta_world_probe(world, nowhere, 1, NULL, &probes, sizeof *probes), CUESTA_INVALID, "NaN");
    FAILS(cuesta_world_probe(world, point, SIZE_MAX / 2, NULL, &probes, sizeof *probes), CUESTA_LIMIT, "points");
    FAILS(cuesta_world_layer(world, "dales", &noise), CUESTA_UNKNOWN, "dales");
    OK(cuesta_world_heights_at(world, nowhere, 1, heights, 1));
    OK(cuesta_world_heights_at(world, NULL, 0, NULL, 0));
    OK(cuesta_world_cast(world, point, (double[]){0, 1, 0}, 900, &ground, sizeof ground));
    CHECK(!ground.is_found);
    OK(cuesta_world_ground(world, (double[]){300, 0, 300}, &ground, sizeof ground));
    CHECK(ground.is_found && ground.is_hole);

    OK(cuesta_world_chunk(world, &region, NULL, 0, NULL, &chunk));
    FAILS(cuesta_chunk_array(chunk, CUESTA_MAP_WEIGHTS + 1, &values, &count), CUESTA_INVALID, "`array` is 23");
    CHECK(cuesta_chunk_indices(chunk, 1, &indices, &count) == CUESTA_INVALID);
    OK(cuesta_chunk_array(chunk, CUESTA_MORPH_POSITIONS, &values, &count));
    CHECK(values == NULL && count == 0), cuesta_free(chunk);

    DEFAULT(cuesta_noise_params, params, cuesta_noise_defaults);
    params.basis = CUESTA_WORLEY_F1, params.dimensions = 4;
    FAILS(cuesta_noise_new(&params, sizeof params, &noise), CUESTA_INVALID, "dimensions");
    params.basis = CUESTA_PERLIN;
    OK(cuesta_noise_new(&params, sizeof params, &noise));
    // The product of these sides is 2^64.
    const uint32_t sides[] = {65536, 65536, 65536, 65536};
    FAILS(cuesta_noise_grid(noise, (int64_t[4]){0}, sides, (double[]){1, 1, 1, 1}, 0, heights, 4), CUESTA_SHORT_BUFFER, "values");
    cuesta_free(noise);

    region.size[0] = region.size[1] = UINT32_MAX;
    CHECK(cuesta_world_heights(world, &region, NULL, heights, 4) == CUESTA_LIMIT);
    region.size[0] = region.size[1] = 30000;
    FAILS(cuesta_world_chunk(world, &region, NULL, 0, NULL, &chunk), CUESTA_INVALID, "`size` is 30000");
}

// Whatever its step, a chunk's water lies at its own samples' depths.
static void water_follows_a_stepped_mesh(void) {
    const cuesta_region region = {{0, 0}, {65, 33}, {14, 28}};
    DEFAULT(cuesta_chunk_params, params, cuesta_chunk_defaults);
    params.step = 4, params.shortest_plant = INFINITY;
    cuesta_chunk *chunk;
    const float *ground, *water;
    size_t at_sea = 0;
    OK(cuesta_world_chunk(world, &region, &params, sizeof params, NULL, &chunk));
    OK(cuesta_chunk_array(chunk, CUESTA_POSITIONS, &ground, &count));
    OK(cuesta_chunk_array(chunk, CUESTA_WATER_POSITIONS, &water, &count));
    CHECK(count == 3 * 17 * 9);
    for (size_t at = 0; at < count; at += 3) {
        CHECK(water[at] == ground[at] && water[at + 2] == ground[at + 2]);
        if (ground[at + 1] < -5) CHECK(water[at + 1] == 0), at_sea++;
    }
    CHECK(at_sea > 0), cuesta_free(chunk);
}

static size_t stroke_bytes(const void *stroke, size_t size, uint8_t *copy) {
    uint8_t *bytes;
    size_t length;
    OK(cuesta_stroke_to_bytes(stroke, size, &bytes, &length));
    memcpy(copy, bytes, length), cuesta_free(bytes);
    return length;
}

// The older structs are on the heap and of exactly their size, so that AddressSanitizer sees a byte too many.
static void a_struct_that_we_read_may_be_older_or_newer(void) {
    const cuesta_stroke stroke = stroke_at(CUESTA_RAISE, 5, 6, 7, 8);
    uint8_t today[128], then[128];
    const size_t length = stroke_bytes(&stroke, sizeof stroke, today), older_size = offsetof(cuesta_stroke, strength);
    void *older = memcpy(malloc(older_size), &stroke, older_size);
    CHECK(stroke_bytes(older, older_size, then) == length && memcmp(today, then, length) == 0);
    free(older);

    struct {
        cuesta_stroke stroke;
        double twist;
    } newer = {.twist = 3};
    OK(cuesta_stroke_defaults(&newer.stroke, sizeof newer));
    CHECK(newer.twist == 0 && newer.stroke.strength == 1);
    newer.stroke = stroke;
    CHECK(stroke_bytes(&newer, sizeof newer, then) == length && memcmp(today, then, length) == 0);
    uint8_t *bytes;
    newer.twist = 3;
    FAILS(cuesta_stroke_to_bytes(&newer.stroke, sizeof newer, &bytes, &count), CUESTA_UNKNOWN, "does not have");

    // Two older viewers, which are only positions, need what two of today's do.
    const double positions[2][3] = {{100, 50, 100}, {1e6, 50, 900}};
    cuesta_viewer viewers[2];
    for (int at = 0; at < 2; at++) {
        OK(cuesta_viewer_defaults(&viewers[at], sizeof *viewers));
        memcpy(viewers[at].position, positions[at], sizeof *positions);
    }
    cuesta_world *endless = world_of(preset("highlands"));
    cuesta_streamer_info infos[3];
    for (int at = 0; at < 3; at++) {
        cuesta_streamer *streamer;
        cuesta_event *events;
        OK(cuesta_streamer_new(endless, NULL, 0, &streamer));
        OK(at == 0 ? cuesta_streamer_update(streamer, (const void *)positions, sizeof *positions, 2, &events, sizeof *events, &count)
                   : cuesta_streamer_update(streamer, viewers, sizeof *viewers, 3 - at, &events, sizeof *events, &count));
        OK(cuesta_streamer_describe(streamer, &infos[at], sizeof *infos));
        cuesta_free(events), cuesta_free(streamer);
    }
    CHECK(infos[0].pending == infos[1].pending && infos[1].pending > infos[2].pending);
    cuesta_free(endless);
}

static void a_struct_that_we_write_may_be_older_or_newer(void) {
    cuesta_world_info today;
    OK(cuesta_world_describe(world, &today, sizeof today));
    const size_t older_size = offsetof(cuesta_world_info, height_range);
    void *older = malloc(older_size);
    OK(cuesta_world_describe(world, older, older_size));
    CHECK(memcmp(older, &today, older_size) == 0), free(older);
    struct {
        cuesta_world_info info;
        double gravity;
    } newer = {.gravity = 9.8};
    OK(cuesta_world_describe(world, &newer.info, sizeof newer));
    CHECK(memcmp(&newer.info, &today, sizeof today) == 0 && newer.gravity == 0);

    const cuesta_region region = chunk_region(0, 0, 64, 8);
    cuesta_chunk *chunk;
    cuesta_plant *plants, *shorter, *longer;
    OK(cuesta_world_chunk(world, &region, NULL, 0, NULL, &chunk));
    struct older_plant {
        uint64_t id;
        double position[3];
    };
    struct newer_plant {
        cuesta_plant plant;
        double age;
    };
    OK(cuesta_chunk_plants(chunk, &plants, sizeof *plants, &count));
    OK(cuesta_chunk_plants(chunk, &shorter, sizeof(struct older_plant), &count));
    OK(cuesta_chunk_plants(chunk, &longer, sizeof(struct newer_plant), &count));
    CHECK(count > 9);
    for (size_t at = 0; at < count; at++) {
        const struct newer_plant *grown = (struct newer_plant *)longer + at;
        CHECK(memcmp((struct older_plant *)shorter + at, &plants[at], sizeof(struct older_plant)) == 0);
        CHECK(memcmp(&grown->plant, &plants[at], sizeof *plants) == 0 && grown->age == 0);
    }
    cuesta_free(plants), cuesta_free(shorter), cuesta_free(longer), cuesta_free(chunk);
}

static void changes_cover_every_chunk_whose_heights_differ(void) {
    const cuesta_stroke stroke = stroke_at(CUESTA_RAISE, 130, 200, 20, 5), bad = stroke_at(CUESTA_RAISE, 0, 0, NAN, 5);
    cuesta_edits *edits;
    cuesta_world *after, *planet = world_of(preset("asteroid"));
    cuesta_changes *changes;
    OK(cuesta_world_edits(world, &edits));
    OK(cuesta_world_apply(world, edits, &stroke, sizeof stroke));
    FAILS(cuesta_world_apply(world, edits, &bad, sizeof bad), CUESTA_INVALID, "radius");
    CHECK(cuesta_world_with_edits(planet, edits, &after) == CUESTA_INVALID);
    FAILS(cuesta_changes_between(planet, world, &changes), CUESTA_INVALID, "another shape");
    OK(cuesta_world_with_edits(world, edits, &after));
    OK(cuesta_changes_between(world, after, &changes));
    size_t differing = 0, listed = 0;
    for (int at = 0; at < 256; at++) {
        const cuesta_region region = chunk_region(at % 16, at / 16, 16, 4);
        const cuesta_node node = {-1, 4, {at % 16, at / 16}};
        float was[17 * 17], is[17 * 17];
        uint32_t in_region, on_node;
        OK(cuesta_world_heights(world, &region, NULL, was, LENGTH(was)));
        OK(cuesta_world_heights(after, &region, NULL, is, LENGTH(is)));
        OK(cuesta_changes_in(changes, &region, &in_region));
        OK(cuesta_changes_on(changes, &node, &on_node));
        if (memcmp(was, is, sizeof was) != 0) CHECK(in_region && on_node), differing++;
        listed += in_region || on_node;
    }
    CHECK(differing == 4 && listed < 64);
    cuesta_free(changes), cuesta_free(after), cuesta_free(edits), cuesta_free(planet);
}

enum { SIDE = 1025 };
static float ramp[SIDE * SIDE];

static float ramp_at(size_t at) { return (float)(at % SIDE + at * 7919 % 13); }

static void *erode_until_cancelled(void *context) {
    const cuesta_region region = chunk_region(0, 0, SIDE - 1, 10);
    cuesta_river *rivers;
    size_t river_count;
    FAILS(cuesta_erode(&region, ramp, LENGTH(ramp), NULL, 0, context, &rivers, sizeof *rivers, &river_count), CUESTA_CANCELLED,
          "cancelled");
    return NULL;
}

// The erosion would take seconds, and is cancelled at its first sign of progress.
static void another_thread_sees_progress_and_cancels(void) {
    cuesta_context *context;
    pthread_t worker;
    float share = 0, heights[4];
    const cuesta_region region = chunk_region(0, 0, 1, 10);
    for (size_t at = 0; at < LENGTH(ramp); at++) ramp[at] = ramp_at(at);
    OK(cuesta_context_new(&context));
    CHECK(pthread_create(&worker, NULL, erode_until_cancelled, context) == 0);
    while (share == 0) OK(cuesta_context_progress(context, &share)), sched_yield();
    FAILS(cuesta_world_heights(world, &region, context, heights, 4), CUESTA_INVALID, "in use");
    OK(cuesta_context_cancel(context));
    CHECK(pthread_join(worker, NULL) == 0 && share < 1);
    // The worker's message is its own.
    CHECK(strstr(cuesta_error_message(), "in use") != NULL);
    for (size_t at = 0; at < LENGTH(ramp); at++) CHECK(ramp[at] == ramp_at(at));

    FAILS(cuesta_world_heights(world, &region, context, heights, 4), CUESTA_CANCELLED, "cancelled");
    OK(cuesta_context_reset(context));
    OK(cuesta_world_heights(world, &region, context, heights, 4));
    OK(cuesta_context_progress(context, &share));
    CHECK(share == 1);

    // A new context does not inherit the state of a freed one.
    OK(cuesta_context_cancel(context)), cuesta_free(context);
    OK(cuesta_context_new(&context));
    OK(cuesta_context_progress(context, &share));
    OK(cuesta_world_heights(world, &region, context, heights, 4));
    CHECK(share == 0), cuesta_free(context);
}

// Takes jobs until there are none. It postpones some and fails others.
static void *work(void *streamer) {
    for (;;) {
        cuesta_job *jobs;
        cuesta_chunk *patch;
        size_t job_count;
        OK(cuesta_streamer_start_jobs(streamer, 1, &jobs, sizeof *jobs, &job_count));
        if (job_count == 0) return NULL;
        const cuesta_job job = jobs[0];
        cuesta_free(jobs);
        if (job.id % 7 == 0) {
            OK(cuesta_streamer_postpone(streamer, job.id));
        } else if (job.id % 11 == 0) {
            OK(cuesta_streamer_fail(streamer, job.id));
        } else {
            OK(cuesta_world_patch(job.world, &job.node, INFINITY, NULL, &patch));
            OK(cuesta_streamer_finish(streamer, job.id, patch, (uintptr_t)patch));
        }
        OK(cuesta_free(job.world));
    }
}

// Gives the change in the share of the map that is drawn, which is exact in binary.
static double obey(cuesta_event *events, size_t event_count) {
    double area = 0;
    for (size_t at = 0; at < event_count; at++) {
        const uint32_t action = events[at].action;
        area += ldexp((action == CUESTA_SHOW) - (action == CUESTA_HIDE), -2 * (int)events[at].node.level);
        if (action == CUESTA_RELEASE) OK(cuesta_free((void *)(uintptr_t)events[at].payload));
    }
    cuesta_free(events);
    return area;
}

// Settles the streamer, and gives the highest ground that it shows.
static float settle(cuesta_streamer *streamer, const cuesta_viewer *viewer, double *area) {
    cuesta_streamer_info info = {0};
    cuesta_event *events;
    for (int frame = 0; !info.is_settled; frame++) {
        pthread_t workers[3];
        for (int at = 0; at < 3; at++) CHECK(pthread_create(&workers[at], NULL, work, streamer) == 0);
        OK(cuesta_streamer_update(streamer, viewer, sizeof *viewer, 1, &events, sizeof *events, &count));
        *area += obey(events, count);
        for (int at = 0; at < 3; at++) CHECK(pthread_join(workers[at], NULL) == 0);
        work(streamer);
        OK(cuesta_streamer_retry(streamer));
        OK(cuesta_streamer_describe(streamer, &info, sizeof info));
        CHECK(frame < 200 && (*area == 0 || *area == 1));
    }
    float highest = -INFINITY;
    OK(cuesta_streamer_visible(streamer, viewer, sizeof *viewer, &events, sizeof *events, &count));
    CHECK(count == info.shown && info.held > info.shown && info.running + info.pending + info.failed == 0 && *area == 1);
    for (size_t at = 0; at < count; at++) {
        cuesta_chunk_info patch;
        OK(cuesta_chunk_describe((cuesta_chunk *)(uintptr_t)events[at].payload, &patch, sizeof patch));
        highest = fmaxf(highest, patch.height_range[1]);
    }
    cuesta_free(events);
    return highest;
}

static void threads_share_a_streamer_and_every_payload_is_released_once(void) {
    DEFAULT(cuesta_viewer, viewer, cuesta_viewer_defaults);
    viewer.position[0] = viewer.position[1] = viewer.position[2] = 100;
    const cuesta_stroke stroke = stroke_at(CUESTA_FLATTEN, 100, 100, 60, 500);
    cuesta_streamer *streamer;
    cuesta_edits *edits;
    cuesta_event *events;
    double area = 0;
    OK(cuesta_streamer_new(world, NULL, 0, &streamer));
    CHECK(settle(streamer, &viewer, &area) < 200);
    OK(cuesta_world_edits(world, &edits));
    OK(cuesta_world_apply(world, edits, &stroke, sizeof stroke));
    OK(cuesta_streamer_set_edits(streamer, edits));
    CHECK(settle(streamer, &viewer, &area) > 499);
    OK(cuesta_streamer_close(streamer, &events, sizeof *events, &count));
    CHECK(obey(events, count) == -1);
    cuesta_free(edits), cuesta_free(streamer);
}

static void *sample_until_freed(void *noise) {
    static float values[512 * 512];
    cuesta_status status = CUESTA_OK;
    while (status == CUESTA_OK) {
        status = cuesta_noise_grid(noise, (int64_t[]){0, 0}, (uint32_t[]){512, 512}, (double[]){1, 1}, 0, values, LENGTH(values));
    }
    CHECK(status == CUESTA_BAD_HANDLE);
    return NULL;
}

static void a_handle_may_be_freed_while_it_is_in_use(void) {
    cuesta_noise *noise;
    pthread_t worker;
    float value;
    OK(cuesta_world_layer(world, "hills", &noise));
    CHECK(pthread_create(&worker, NULL, sample_until_freed, noise) == 0);
    for (int at = 0; at < 20000; at++) OK(cuesta_noise_at(noise, (double[]){0, 0}, 1, 0, &value, 1));
    OK(cuesta_free(noise));
    CHECK(pthread_join(worker, NULL) == 0);
}

int main(void) {
    OK(cuesta_set_threads(2));
    FAILS(cuesta_set_threads(3), CUESTA_INVALID, "set once");
    world = valley();
    an_error_has_a_code_a_message_and_a_line();
    a_bad_number_is_named();
    water_follows_a_stepped_mesh();
    a_struct_that_we_read_may_be_older_or_newer();
    a_struct_that_we_write_may_be_older_or_newer();
    changes_cover_every_chunk_whose_heights_differ();
    another_thread_sees_progress_and_cancels();
    threads_share_a_streamer_and_every_payload_is_released_once();
    a_handle_may_be_freed_while_it_is_in_use();
    cuesta_free(world);
    CHECK(cuesta_live_count() == 0);
    printf("cuesta %s behaves\n", cuesta_version());
    return 0;
}

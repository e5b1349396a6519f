// Builds a piece of a forest, digs in it, and undoes that. Given conformance/golden.txt, it first checks that it gets the
// same bits as every other build of cuesta.
//
//     cc terrain.c $(pkg-config --cflags --libs cuesta) -o terrain && ./terrain [golden.txt]

#include <cuesta.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void must(cuesta_status status) {
    if (status != CUESTA_OK) {
        fprintf(stderr, "error %d: %s\n", (int)status, cuesta_error_message());
        exit(1);
    }
}

// Each line of the file is the FNV-1a hash of a case's little-endian floats, and its name.
static void check_golden(const char *path, const char *name, const float *values, size_t count) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t at = 0; at < count * sizeof(float); at++) {
        hash = (hash ^ ((const unsigned char *)values)[at]) * 0x100000001b3;
    }
    char wanted[128], line[128];
    snprintf(wanted, sizeof wanted, "%016" PRIx64 " %s\n", hash, name);
    FILE *file = fopen(path, "r");
    int is_found = 0;
    while (file && !is_found && fgets(line, sizeof line, file)) is_found = strcmp(line, wanted) == 0;
    if (file) fclose(file);
    printf("%s %s", is_found ? "golden:" : "NOT GOLDEN:", wanted);
    if (!is_found) exit(1);
}

static void check_heights(cuesta_world *world, const char *path) {
    float heights[33 * 33];
    cuesta_region region;
    must(cuesta_region_of_chunk(-1, 0, 32, 700, &region));
    must(cuesta_world_heights(world, &region, NULL, heights, 33 * 33));
    check_golden(path, "world/forest/wide", heights, 33 * 33);

    must(cuesta_region_of_chunk(-62500000, 62500000, 32, 0.5, &region));
    must(cuesta_world_heights(world, &region, NULL, heights, 33 * 33));
    check_golden(path, "world/forest/distant", heights, 33 * 33);
}

static void show_chunk(cuesta_world *world, const cuesta_region *region) {
    cuesta_chunk *chunk;
    must(cuesta_world_chunk(world, region, NULL, 0, NULL, &chunk));

    // The chunk lends its vertices. Its indices and plants are ours to free.
    const float *positions;
    uint32_t *indices;
    cuesta_plant *plants;
    cuesta_kind *kinds;
    size_t floats, index_count, plant_count, kind_count;
    must(cuesta_chunk_array(chunk, CUESTA_POSITIONS, &positions, &floats));
    must(cuesta_chunk_indices(chunk, 0, &indices, &index_count));
    must(cuesta_chunk_plants(chunk, &plants, sizeof *plants, &plant_count));
    must(cuesta_world_kinds(world, &kinds, sizeof *kinds, &kind_count));
    printf("%zu vertices, %zu triangles and %zu plants\n", floats / 3, index_count / 3, plant_count);
    for (size_t at = 0; at < plant_count && at < 3; at++) {
        printf("  %s at %.1f, %.1f\n", kinds[plants[at].kind].name, plants[at].position[0], plants[at].position[2]);
    }
    cuesta_free(kinds);
    cuesta_free(plants);
    cuesta_free(indices);
    cuesta_free(chunk);
}

static void print_height(const char *when, cuesta_world *world, cuesta_edits *edits, const double *point) {
    cuesta_world *edited;
    cuesta_ground ground;
    must(cuesta_world_with_edits(world, edits, &edited));
    must(cuesta_world_ground(edited, point, &ground, sizeof ground));
    printf("%s: %.2f m\n", when, ground.height);
    cuesta_free(edited);
}

static void dig(cuesta_world *world) {
    const double eye[] = {100, 400, 80}, down[] = {0, -1, 0};
    cuesta_ground hit;
    must(cuesta_world_cast(world, eye, down, 1000, &hit, sizeof hit));

    cuesta_stroke stroke;
    must(cuesta_stroke_defaults(&stroke, sizeof stroke));
    stroke.tool = CUESTA_LOWER;
    stroke.radius = 4;
    stroke.amount = 1.5f;
    memcpy(stroke.centre, hit.position, sizeof stroke.centre);

    cuesta_edits *edits, *undo;
    must(cuesta_world_edits(world, &edits));
    must(cuesta_edits_clone(edits, &undo));
    must(cuesta_world_apply(world, edits, &stroke, sizeof stroke));
    print_height("dug", world, edits, eye);
    print_height("undone", world, undo, eye);
    cuesta_free(undo);
    cuesta_free(edits);
}

int main(int argc, char **argv) {
    cuesta_recipe *recipe;
    cuesta_world *world;
    must(cuesta_recipe_from_preset("forest", &recipe));
    must(cuesta_world_new(recipe, NULL, &world));
    cuesta_free(recipe);
    if (argc > 1) check_heights(world, argv[1]);

    cuesta_region region;
    must(cuesta_region_of_chunk(-3, 12, 128, 2, &region));
    show_chunk(world, &region);
    dig(world);

    cuesta_free(world);
    return cuesta_live_count() == 0 ? 0 : 1;
}

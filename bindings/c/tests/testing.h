// What the tests share. They run in the repository's root, and compile as C99 or C++.

#ifndef TESTING_H
#define TESTING_H

#include <cuesta.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == CUESTA_OK)
// The call fails with this status, and a message that has these words.
#define FAILS(call, status, words) CHECK((call) == (status) && strstr(cuesta_error_message(), words))
// Declares a struct, and fills it from its `_defaults` function.
#define DEFAULT(type, name, function) \
    type name;                        \
    OK(function(&name, sizeof name))

static inline void check(int holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\nthe last error was: %s\n", file, line, condition, cuesta_error_message());
        _Exit(1);
    }
}

// The text is the caller's to `free`.
static inline char *read_file(const char *path) {
    const size_t most = 1 << 20;
    char *text = (char *)calloc(most, 1);
    FILE *file = fopen(path, "rb");
    CHECK(text && file && fread(text, 1, most, file) < most);
    fclose(file);
    return text;
}

static inline cuesta_recipe *recipe_in(const char *path) {
    cuesta_recipe *recipe;
    char *text = read_file(path);
    OK(cuesta_recipe_from_text(path, text, &recipe));
    free(text);
    return recipe;
}

static inline cuesta_recipe *preset(const char *name) {
    cuesta_recipe *recipe;
    OK(cuesta_recipe_from_preset(name, &recipe));
    return recipe;
}

// Frees the recipe.
static inline cuesta_world *world_of(cuesta_recipe *recipe) {
    cuesta_world *world;
    OK(cuesta_world_new(recipe, NULL, &world));
    OK(cuesta_free(recipe));
    return world;
}

static inline cuesta_world *valley(void) { return world_of(recipe_in("bindings/c/tests/valley.toml")); }

static inline cuesta_region chunk_region(int64_t x, int64_t z, uint32_t cells, double spacing) {
    cuesta_region region;
    OK(cuesta_region_of_chunk(x, z, cells, spacing, &region));
    return region;
}

static inline cuesta_stroke stroke_at(uint32_t tool, double x, double z, double radius, float amount) {
    DEFAULT(cuesta_stroke, stroke, cuesta_stroke_defaults);
    stroke.tool = tool;
    stroke.centre[0] = x;
    stroke.centre[2] = z;
    stroke.radius = radius;
    stroke.amount = amount;
    return stroke;
}

#endif

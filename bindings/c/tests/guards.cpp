// Calls every function with good arguments, and then with each argument spoilt in each way that its type allows: null,
// freed, of another type, out of alignment, too short, or with a size that no struct has. It is also the header's C++ test.

#include "testing.h"
#include <tuple>
#include <type_traits>
#include <vector>

// These mark what an argument's type does not show.
struct Size { size_t value; operator size_t() const { return value; } };   // The `sizeof` a struct.
struct Length { size_t value; operator size_t() const { return value; } }; // The least length that a buffer may have.
template <class T> struct Optional { T *value; operator T *() const { return value; } };
template <class T> Optional<T> optional(T *value) { return {value}; }
#define SIZE_OF(value) Size{sizeof(value)}

// Of the header's types, only handles are incomplete.
template <class T, class = void> constexpr bool is_handle = true;
template <class T> constexpr bool is_handle<T, std::void_t<decltype(sizeof(T))>> = false;

static void *freed_handle, *an_array;
static cuesta_noise *a_noise;
static cuesta_recipe *a_recipe;
static size_t refusals;

template <class T> using Faults = std::vector<std::pair<T, cuesta_status>>;

template <class T> Faults<T> faults_of(T) { return {}; }
Faults<Length> faults_of(Length length) { return {{{length.value - 1}, CUESTA_SHORT_BUFFER}, {{0}, CUESTA_SHORT_BUFFER}}; }
Faults<Size> faults_of(Size size) {
    return {{{0}, CUESTA_INVALID}, {{size.value - 1}, CUESTA_INVALID}, {{SIZE_MAX - 7}, CUESTA_INVALID}};
}

template <class T> Faults<T *> faults_of(T *good) {
    using Bare = std::remove_const_t<T>;
    Faults<T *> faults{{nullptr, CUESTA_NULL_POINTER}};
    if constexpr (is_handle<T>) {
        void *another = std::is_same_v<T, cuesta_noise> ? (void *)a_recipe : a_noise;
        for (void *bad : {freed_handle, another, an_array, (void *)&refusals}) faults.push_back({(T *)bad, CUESTA_BAD_HANDLE});
    } else if constexpr (std::is_same_v<T, const char>) {
        faults.push_back({"\xff", CUESTA_INVALID});
    } else if constexpr ((std::is_arithmetic_v<Bare> && sizeof(T) > 1) || std::is_pointer_v<Bare> ||
                         std::is_same_v<Bare, cuesta_region> || std::is_same_v<Bare, cuesta_node>) {
        faults.push_back({(T *)((uintptr_t)good + 1), CUESTA_INVALID});
    }
    return faults;
}

template <class T> Faults<Optional<T>> faults_of(Optional<T> good) {
    Faults<Optional<T>> faults;
    for (auto [bad, status] : faults_of(good.value)) faults.push_back({{bad}, bad ? status : CUESTA_OK});
    return faults;
}

// Frees what a call gave through this argument.
template <class T> void release(T) {}
template <class T> void release(T **result) {
    if constexpr (!std::is_const_v<T>) OK(cuesta_free(*result));
}

template <class Function, class Arguments>
void expect(const char *name, size_t place, Function function, Arguments arguments, cuesta_status wanted) {
    // So that a message which is left over cannot pass for a new one.
    FAILS(cuesta_free(freed_handle), CUESTA_BAD_HANDLE, "freed already");
    const size_t live = cuesta_live_count();
    const cuesta_status status = std::apply(function, arguments);
    if (status != wanted) fprintf(stderr, "%s, argument %zu: status %d; expected %d\n", name, place, status, wanted);
    CHECK(status == wanted);
    if (status == CUESTA_OK) {
        std::apply([](auto... each) { (release(each), ...); }, arguments);
    } else {
        CHECK(strchr(cuesta_error_message(), '`') && !strstr(cuesta_error_message(), "freed already"));
        refusals++;
    }
    CHECK(cuesta_live_count() == live);
}

template <size_t Place = 0, class Function, class Arguments> void guard(const char *name, Function function, Arguments good) {
    if constexpr (Place == std::tuple_size_v<Arguments>) {
        expect(name, 0, function, good, CUESTA_OK);
    } else {
        for (auto [bad, status] : faults_of(std::get<Place>(good))) {
            Arguments spoilt = good;
            std::get<Place>(spoilt) = bad;
            expect(name, Place + 1, function, spoilt, status);
        }
        guard<Place + 1>(name, function, good);
    }
}

// .ci/checks/c sees to it that every function which returns a status is named in one of these.
#define GUARD(function, ...) guard(#function, function, std::make_tuple(__VA_ARGS__))

static cuesta_world *world;
static Optional<cuesta_context> context;
static cuesta_region region;
static cuesta_node node;
static size_t count;
static float heights[81];
static const double point[] = {100, 200, 100}, down[] = {0, -1, 0};
static const Length SAMPLES{81}, ONE{1};

static void library_and_recipes() {
    uint64_t seed;
    cuesta_context *new_context, *spare;
    OK(cuesta_context_new(&spare));
    GUARD(cuesta_seed_named, 1, "trees", &seed);
    GUARD(cuesta_context_new, &new_context);
    GUARD(cuesta_context_progress, spare, heights + 0);
    GUARD(cuesta_context_cancel, spare);
    GUARD(cuesta_context_reset, spare);
    cuesta_free(spare);

    cuesta_preset *presets;
    cuesta_recipe *recipe;
    cuesta_world *new_world;
    char *text;
    GUARD(cuesta_presets, &presets, SIZE_OF(*presets), &count);
    GUARD(cuesta_recipe_from_preset, "forest", &recipe);
    GUARD(cuesta_recipe_from_text, "my.toml", "version = 2", &recipe);
    GUARD(cuesta_recipe_set, a_recipe, "seed", "7");
    GUARD(cuesta_recipe_check, a_recipe);
    GUARD(cuesta_recipe_inputs, a_recipe, &text);
    GUARD(cuesta_recipe_set_cache, a_recipe, 1 << 20);
    GUARD(cuesta_world_new, a_recipe, context, &new_world);

    cuesta_heightmap map{region, heights, 81, {0, 0}, CUESTA_ON_REGION, 0};
    GUARD(cuesta_recipe_set_input, a_recipe, "survey", &map, SIZE_OF(map));
    map.count = 80;
    FAILS(cuesta_recipe_set_input(a_recipe, "survey", &map, sizeof map), CUESTA_SHORT_BUFFER, "has 80 values");
    map.count = 81, map.heights = nullptr;
    FAILS(cuesta_recipe_set_input(a_recipe, "survey", &map, sizeof map), CUESTA_NULL_POINTER, "`heights`");
}

static void worlds() {
    cuesta_region new_region;
    cuesta_node new_node;
    cuesta_world *faded;
    cuesta_world_info info;
    cuesta_biome *biomes;
    cuesta_kind *kinds;
    cuesta_ground ground;
    cuesta_probe *probes;
    cuesta_river *rivers;
    cuesta_site *sites;
    cuesta_road *roads;
    char *text;
    GUARD(cuesta_region_of_chunk, 0, 0, 8, 1.0, &new_region);
    GUARD(cuesta_world_node_at, world, point, 1, &new_node);
    GUARD(cuesta_world_with_footprint, world, 8.0, &faded);
    GUARD(cuesta_world_describe, world, &info, SIZE_OF(info));
    GUARD(cuesta_world_warnings, world, &text);
    GUARD(cuesta_world_biomes, world, &biomes, SIZE_OF(*biomes), &count);
    GUARD(cuesta_world_kinds, world, &kinds, SIZE_OF(*kinds), &count);
    GUARD(cuesta_world_heights, world, &region, context, heights, SAMPLES);
    GUARD(cuesta_world_true_heights, world, &region, context, heights, SAMPLES);
    GUARD(cuesta_world_heights_at, world, point, 1, heights, ONE);
    GUARD(cuesta_world_ground, world, point, &ground, SIZE_OF(ground));
    GUARD(cuesta_world_cast, world, point, down, 500.0, &ground, SIZE_OF(ground));
    GUARD(cuesta_world_probe, world, point, 1, context, &probes, SIZE_OF(*probes));
    GUARD(cuesta_world_try_probe, world, point, 1, context, &probes, SIZE_OF(*probes));
    GUARD(cuesta_world_prefetch, world, 0.0, 0.0, 10.0, context);
    GUARD(cuesta_world_rivers_in, world, &region, &rivers, SIZE_OF(*rivers), &count);
    GUARD(cuesta_world_sites_in, world, &region, &sites, SIZE_OF(*sites), &count);
    GUARD(cuesta_world_roads_in, world, &region, &roads, SIZE_OF(*roads), &count);
    GUARD(cuesta_world_sites_on, world, &node, &sites, SIZE_OF(*sites), &count);
    GUARD(cuesta_world_roads_on, world, &node, &roads, SIZE_OF(*roads), &count);
}

static void chunks(cuesta_chunk *patch) {
    cuesta_chunk_params params{};
    cuesta_chunk *chunk;
    cuesta_chunk_info info;
    const float *values;
    uint32_t *indices;
    cuesta_plant *plants;
    cuesta_river *rivers;
    GUARD(cuesta_chunk_defaults, &params, SIZE_OF(params));
    GUARD(cuesta_world_chunk, world, &region, optional(&params), SIZE_OF(params), context, &chunk);
    GUARD(cuesta_world_patch, world, &node, 0.0f, context, &chunk);
    GUARD(cuesta_chunk_describe, patch, &info, SIZE_OF(info));
    GUARD(cuesta_chunk_array, patch, CUESTA_NORMALS, &values, &count);
    GUARD(cuesta_chunk_indices, patch, 0x83, &indices, &count);
    GUARD(cuesta_chunk_plants, patch, &plants, SIZE_OF(*plants), &count);
    GUARD(cuesta_chunk_rivers, patch, &rivers, SIZE_OF(*rivers), &count);
}

static void editing(cuesta_edits *edits) {
    cuesta_edits *new_edits;
    cuesta_world *edited;
    cuesta_changes *changes;
    cuesta_stroke stroke;
    uint8_t *bytes;
    uint32_t is_changed;
    GUARD(cuesta_world_edits, world, &new_edits);
    GUARD(cuesta_edits_clone, edits, &new_edits);
    GUARD(cuesta_stroke_defaults, &stroke, SIZE_OF(stroke));
    stroke.radius = 9, stroke.amount = 1;
    GUARD(cuesta_world_apply, world, edits, &stroke, SIZE_OF(stroke));
    GUARD(cuesta_world_with_edits, world, edits, &edited);
    GUARD(cuesta_stroke_to_bytes, &stroke, SIZE_OF(stroke), &bytes, &count);
    GUARD(cuesta_edits_to_bytes, edits, &bytes, &count);

    OK(cuesta_stroke_to_bytes(&stroke, sizeof stroke, &bytes, &count));
    GUARD(cuesta_stroke_from_bytes, bytes, count, &stroke, SIZE_OF(stroke));
    for (size_t cut = 0; cut < count; cut++) CHECK(cuesta_stroke_from_bytes(bytes, cut, &stroke, sizeof stroke) == CUESTA_INVALID);
    cuesta_free(bytes);
    OK(cuesta_edits_to_bytes(edits, &bytes, &count));
    GUARD(cuesta_world_read_edits, world, bytes, count, &new_edits);
    for (size_t cut = 0; cut < count; cut++) CHECK(cuesta_world_read_edits(world, bytes, cut, &new_edits) == CUESTA_INVALID);
    cuesta_free(bytes);

    GUARD(cuesta_changes_between, world, world, &changes);
    OK(cuesta_changes_between(world, world, &changes));
    GUARD(cuesta_changes_in, changes, &region, &is_changed);
    GUARD(cuesta_changes_on, changes, &node, &is_changed);
    cuesta_free(changes);
}

static void streaming(cuesta_chunk *patch, cuesta_edits *edits) {
    cuesta_streamer_params params{};
    cuesta_viewer viewer;
    cuesta_streamer *streamer;
    cuesta_streamer_info info;
    cuesta_event *events;
    cuesta_job *jobs;
    GUARD(cuesta_streamer_defaults, &params, SIZE_OF(params));
    GUARD(cuesta_viewer_defaults, &viewer, SIZE_OF(viewer));
    GUARD(cuesta_streamer_new, world, optional(&params), SIZE_OF(params), &streamer);
    OK(cuesta_streamer_new(world, nullptr, 0, &streamer));
    // Nothing is awaited yet, so no job brings a world to free.
    GUARD(cuesta_streamer_start_jobs, streamer, 4, &jobs, SIZE_OF(*jobs), &count);
    GUARD(cuesta_streamer_update, streamer, &viewer, SIZE_OF(viewer), 1, &events, SIZE_OF(*events), &count);
    GUARD(cuesta_streamer_finish, streamer, 99, patch, 7);
    GUARD(cuesta_streamer_fail, streamer, 99);
    GUARD(cuesta_streamer_postpone, streamer, 99);
    GUARD(cuesta_streamer_retry, streamer);
    GUARD(cuesta_streamer_set_edits, streamer, edits);
    GUARD(cuesta_streamer_visible, streamer, &viewer, SIZE_OF(viewer), &events, SIZE_OF(*events), &count);
    GUARD(cuesta_streamer_describe, streamer, &info, SIZE_OF(info));
    // The good call comes last, so this also shows that no refused one has closed it.
    GUARD(cuesta_streamer_close, streamer, &events, SIZE_OF(*events), &count);
    FAILS(cuesta_streamer_retry(streamer), CUESTA_INVALID, "closed");
    FAILS(cuesta_streamer_close(streamer, &events, sizeof *events, &count), CUESTA_INVALID, "closed");
    cuesta_free(streamer);
}

// Each map in a struct is refused if it is too short, or out of alignment.
template <class Map, class Call> void guard_map(Map *&map, size_t &map_count, const char *name, Call call) {
    static float values[82];
    map = values, map_count = 80;
    FAILS(call(), CUESTA_SHORT_BUFFER, name);
    map = (Map *)((uintptr_t)values + 1), map_count = 81;
    FAILS(call(), CUESTA_INVALID, name);
    map = nullptr;
}

static void own_arrays() {
    cuesta_noise_params noise_params{};
    cuesta_noise *noise;
    GUARD(cuesta_noise_defaults, &noise_params, SIZE_OF(noise_params));
    GUARD(cuesta_noise_new, optional(&noise_params), SIZE_OF(noise_params), &noise);
    GUARD(cuesta_world_layer, world, "hills", &noise);
    GUARD(cuesta_world_output, world, "slope", &noise);
    GUARD(cuesta_noise_at, a_noise, point, 1, 0.0, heights, ONE);
    GUARD(cuesta_noise_grid, a_noise, region.origin, region.size, region.spacing, 0.0, heights, SAMPLES);

    cuesta_erode_params erosion{};
    cuesta_river *rivers;
    GUARD(cuesta_erode_defaults, &erosion, SIZE_OF(erosion));
    GUARD(cuesta_erode, &region, heights, SAMPLES, optional(&erosion), SIZE_OF(erosion), context, &rivers, SIZE_OF(*rivers),
          &count);
    auto erode = [&] { return cuesta_erode(&region, heights, 81, &erosion, sizeof erosion, nullptr, &rivers, sizeof *rivers, &count); };
    guard_map(erosion.rainfall, erosion.map_count, "rainfall", erode);
    guard_map(erosion.hardness, erosion.map_count, "hardness", erode);
    guard_map(erosion.protect, erosion.map_count, "protect", erode);
    guard_map(erosion.flow, erosion.map_count, "flow", erode);
    guard_map(erosion.wear, erosion.map_count, "wear", erode);
    guard_map(erosion.deposit, erosion.map_count, "deposit", erode);
    guard_map(erosion.water, erosion.map_count, "water", erode);

    cuesta_scatter_params params{};
    cuesta_class rules;
    cuesta_plant *plants;
    GUARD(cuesta_scatter_defaults, &params, SIZE_OF(params));
    GUARD(cuesta_class_defaults, &rules, SIZE_OF(rules));
    GUARD(cuesta_scatter, &region, heights, SAMPLES, optional(&params), SIZE_OF(params), context, &plants, SIZE_OF(*plants),
          &count);
    auto scatter = [&] { return cuesta_scatter(&region, heights, 81, &params, sizeof params, nullptr, &plants, sizeof *plants, &count); };
    guard_map(params.density, params.map_count, "density", scatter);
    guard_map(params.chooser, params.map_count, "chooser", scatter);
    guard_map(params.water, params.map_count, "water", scatter);
    params.class_count = 1, params.class_size = sizeof rules;
    FAILS(scatter(), CUESTA_NULL_POINTER, "classes");
    params.classes = &rules, params.class_size = 0;
    FAILS(scatter(), CUESTA_INVALID, "classes");
}

int main() {
    CHECK(strcmp(cuesta_error_message(), "") == 0);
    cuesta_preset *presets;
    cuesta_chunk *patch;
    cuesta_edits *edits;
    OK(cuesta_presets(&presets, sizeof *presets, &count));
    an_array = presets;
    OK(cuesta_free(freed_handle = preset("forest")));
    OK(cuesta_noise_new(nullptr, 0, &a_noise));
    OK(cuesta_context_new(&context.value));
    a_recipe = preset("highlands"), world = valley(), region = chunk_region(1, 1, 8, 10);
    OK(cuesta_world_node_at(world, point, 3, &node));
    OK(cuesta_world_patch(world, &node, 0, nullptr, &patch));
    OK(cuesta_world_edits(world, &edits));

    library_and_recipes();
    worlds();
    chunks(patch);
    editing(edits);
    streaming(patch, edits);
    own_arrays();

    // Neither of these takes a pointer that can be spoilt like the rest.
    FAILS(cuesta_set_threads(0), CUESTA_INVALID, "`threads` is 0");
    FAILS(cuesta_free(&count), CUESTA_BAD_HANDLE, "not one that cuesta gave");
    OK(cuesta_free(nullptr));

    for (void *each : std::initializer_list<void *>{an_array, a_noise, a_recipe, context.value, world, patch, edits}) {
        OK(cuesta_free(each));
    }
    CHECK(cuesta_live_count() == 0);
    printf("%zu bad calls refused\n", refusals);
}

// An engine's loop: keeps a planet's patches round a camera that comes down from orbit.
//
//     cc streaming.c $(pkg-config --cflags --libs cuesta) -o streaming && ./streaming

#include <cuesta.h>
#include <stdio.h>
#include <stdlib.h>

static void must(cuesta_status status) {
    if (status != CUESTA_OK) {
        fprintf(stderr, "error %d: %s\n", (int)status, cuesta_error_message());
        exit(1);
    }
}

// Here a payload is only the patch's handle. An engine's would name its buffers or its entity too.
static void obey(cuesta_event *events, size_t count) {
    for (size_t at = 0; at < count; at++) {
        cuesta_chunk *patch = (cuesta_chunk *)(uintptr_t)events[at].payload;
        uint32_t *indices;
        size_t index_count;
        switch (events[at].action) {
        case CUESTA_SHOW:
        case CUESTA_RESTITCH: // Draw it with these. Unless it has holes, keep one buffer for each value of `seams`.
            must(cuesta_chunk_indices(patch, events[at].seams, &indices, &index_count));
            cuesta_free(indices);
            break;
        case CUESTA_RELEASE:
            must(cuesta_free(patch));
            break;
        default: // Stop drawing for CUESTA_HIDE, and cancel the worker's context for CUESTA_CANCEL.
            break;
        }
    }
    cuesta_free(events);
}

// An engine passes each job to a worker thread, which can do all of this.
static void work(cuesta_streamer *streamer, cuesta_job job, cuesta_context *context) {
    cuesta_chunk *patch;
    if (cuesta_world_patch(job.world, &job.node, job.shortest_plant, context, &patch) == CUESTA_OK) {
        must(cuesta_streamer_finish(streamer, job.id, patch, (uintptr_t)patch));
    } else {
        must(cuesta_streamer_fail(streamer, job.id));
    }
    cuesta_free(job.world);
}

int main(void) {
    cuesta_recipe *recipe;
    cuesta_context *context;
    cuesta_world *world;
    cuesta_streamer *streamer;
    cuesta_world_info planet;
    cuesta_viewer camera;
    must(cuesta_recipe_from_preset("planet", &recipe));
    must(cuesta_context_new(&context));
    must(cuesta_world_new(recipe, context, &world));
    must(cuesta_world_describe(world, &planet, sizeof planet));
    must(cuesta_streamer_new(world, NULL, 0, &streamer));
    must(cuesta_viewer_defaults(&camera, sizeof camera));

    cuesta_event *events;
    size_t count;
    double altitude = 3 * planet.radius;
    for (int frame = 0; frame <= 40; frame++, altitude *= 0.85) {
        camera.position[2] = planet.radius + altitude;
        must(cuesta_streamer_update(streamer, &camera, sizeof camera, 1, &events, sizeof *events, &count));
        obey(events, count);

        cuesta_job *jobs;
        must(cuesta_streamer_start_jobs(streamer, 8, &jobs, sizeof *jobs, &count));
        for (size_t at = 0; at < count; at++) work(streamer, jobs[at], context);
        cuesta_free(jobs);

        cuesta_streamer_info info;
        must(cuesta_streamer_describe(streamer, &info, sizeof info));
        if (frame % 10 == 0) printf("%9.0f m up: %u patches shown\n", altitude, (unsigned)info.shown);
    }

    must(cuesta_streamer_close(streamer, &events, sizeof *events, &count));
    obey(events, count);
    cuesta_free(streamer);
    cuesta_free(world);
    cuesta_free(context);
    cuesta_free(recipe);
    return cuesta_live_count() == 0 ? 0 : 1;
}

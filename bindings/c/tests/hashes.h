// Holds results against a file whose lines are an FNV-1a hash and a name, as those of conformance/golden.txt are.

#ifndef HASHES_H
#define HASHES_H

#include "testing.h"
#include <inttypes.h>

#define FNV_START 0xcbf29ce484222325
#define ADD(value) add(&(value), sizeof(value))

static char *expected;
static uint64_t hash = FNV_START;
static size_t matched;

static inline void add(const void *bytes, size_t count) {
    for (size_t at = 0; at < count; at++) hash = (hash ^ ((const unsigned char *)bytes)[at]) * 0x100000001b3;
}

static inline void add_array(cuesta_chunk *chunk, uint32_t array) {
    const float *values;
    size_t count;
    OK(cuesta_chunk_array(chunk, array, &values, &count));
    add(values, count * sizeof *values);
}

// Checks all that has been added since the last call.
static inline void expect(const char *name) {
    char line[160];
    snprintf(line, sizeof line, "%016" PRIx64 " %s\n", hash, name);
    check(strstr(expected, line) != NULL, line, "no such hash", 0);
    hash = FNV_START;
    matched++;
}

#endif

/* What the parts of a reduction share. */
#pragma once

#include "difftest/reduce/reduce.h"

typedef struct {
    const Subject *subject;
    ReduceHooks hooks;
    Outcome outcome;
    const char *signature;
    Arena *arena; /* holds each sample that was accepted */
    Sample best;
    Arena held; /* holds `verdict`, which is that of `best` */
    Verdict verdict;
    Map tried; /* texts that were turned down since the launch last changed */
    uint64_t accepted;
    bool is_over;
} Reducer;

/* If the text still fails, a copy of it becomes the best. `dropped` is an argument that the kernel
 * no longer takes, from 1, or else 0. */
bool reducer_try_text(Reducer *r, const char *text, size_t dropped);
bool reducer_try_launch(Reducer *r, const Launch *launch);

void reduce_launch(Reducer *r);
void reduce_opencl(Reducer *r);
void reduce_llvm(Reducer *r);

/* FNV-1a. Start with HASH_START. */
#define HASH_START UINT64_C(0xcbf29ce484222325)
static inline uint64_t hash_more(uint64_t hash, const char *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) hash = (hash ^ (uint8_t)bytes[i]) * 0x100000001b3;
    return hash;
}
/* Adds it to the set, and says whether it was there before. */
static inline bool hash_was_seen(Arena *arena, Map *set, uint64_t hash) {
    void **slot = map_slot(arena, set, &hash, sizeof hash);
    bool was_seen = *slot;
    *slot = set;
    return was_seen;
}

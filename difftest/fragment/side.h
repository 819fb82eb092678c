/* One version of a fragment, and its run on one input. Private to this folder. */
#pragma once

#include "base/random.h"
#include "difftest/fragment/fragment.h"

enum { MOST_FRAGMENT_STEPS = 20000 };

/* Every register and all of memory follow from the seed. */
typedef struct {
    uint64_t seed, exec;
} Stimulus;

/* The wave enters a block, or reaches an instruction that shows what is live. */
typedef struct {
    const Instruction *instruction;
    uint64_t exec;
    uint32_t block;
    const MirUse *use;
    const Wave *registers;
} Event;

typedef VEC(Event) Events;

/* Up to a dword that one lane stores, or gives to an atomic. */
typedef struct {
    const Instruction *instruction;
    uint64_t address;
    uint32_t lane, value;
    uint64_t hash;
} Store;

typedef struct {
    const MirProgram *mir;
    Group *group;
    Program runnable;      /* with s_nop for each memory access */
    const MirUse **use_at; /* by position in the code */
    const MirBlock **block_at;
    Map blocks; /* by number */
    bool lists_stores;
    /* Of one run. */
    Events path, uses;
    uint64_t store_sum; /* of their hashes, so their order and width do not count */
    VEC(Store) stores;  /* only with `lists_stores` */
    bool has_ended;
} Side;

static inline uint64_t mix(uint64_t a, uint64_t b) {
    return random_next(&(Random){random_next(&(Random){a}) ^ b});
}
static inline uint64_t mix_name(const char *name) {
    uint64_t hash = 0;
    for (; *name; name++) hash = mix(hash, (unsigned char)*name);
    return hash;
}
static inline const MirBlock *side_find_block(const Side *side, uint32_t number) {
    return map_get(&side->blocks, &number, sizeof number);
}

/* side.c */
Stimulus stimulus_new(uint64_t seed, uint64_t number, unsigned wave_size);
bool side_prepare(Arena *arena, Side *side, Diag *diag);
/* The path has only the blocks that `other` has too. False if the wave faults. */
bool side_run(Arena *arena, Side *side, const Side *other, Stimulus stimulus, Diag *diag);

/* memory.c */
void side_access_memory(Arena *arena, Side *side, uint64_t seed, const Instruction *access);

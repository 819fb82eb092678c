/* The simulated address space. Each buffer sits alone in the middle of a 64 GiB window, so an
 * address names its buffer even when it misses, and never reaches the host's memory. */
#pragma once

#include "base/containers/vec.h"

enum { WINDOW_BITS = 36, MAX_REGIONS = 4000 };

typedef struct {
    const char *name; /* for messages, such as "buffer 'out'" */
    uint8_t *bytes;
    uint64_t base, size;
    size_t argument; /* from 1; 0 if it is none */
    bool is_read_only;
} Region;

typedef VEC(Region) Memory;

/* Places a region, and returns its address. No region crosses a multiple of 4 GiB. */
static inline uint64_t memory_map(Arena *arena, Memory *memory, Region region) {
    region.base = (memory->count + 1) << WINDOW_BITS | UINT64_C(0x840000000);
    VEC_PUSH(arena, memory, region);
    return region.base;
}

/* The region whose window holds the address, or NULL. */
static inline const Region *memory_region_near(const Memory *memory, uint64_t address) {
    uint64_t index = (address >> WINDOW_BITS) - 1;
    return index < memory->count ? &memory->items[index] : NULL;
}

/* NULL unless every byte is inside one region that allows the access. */
static inline uint8_t *memory_locate(const Memory *memory, uint64_t address, size_t size,
                                     bool writes) {
    const Region *region = memory_region_near(memory, address);
    if (!region || address < region->base || address - region->base + size > region->size)
        return NULL;
    return writes && region->is_read_only ? NULL : region->bytes + (address - region->base);
}

/* A hash map from byte strings to pointers. It cannot be iterated, so its order reaches no output.
 */
#pragma once

#include "base/containers/arena.h"

typedef struct MapEntry MapEntry;

/* All zeros is an empty map. */
typedef struct {
    MapEntry *entries;
    size_t count, capacity;
} Map;

/* NULL if the key is absent. */
void *map_get(const Map *map, const void *key, size_t length);
/* Where the key's value is kept, holding NULL if the key is new. The map copies the key.
 * The address is good until the next key is added. */
void **map_slot(Arena *arena, Map *map, const void *key, size_t length);

/* The same for small numbers. The first returns -1 if the key is absent. */
int64_t map_get_index(const Map *map, const void *key, size_t length);
void map_put_index(Arena *arena, Map *map, const void *key, size_t length, uint32_t index);

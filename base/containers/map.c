#include "base/containers/map.h"

#include <string.h>

struct MapEntry {
    const void *key;
    uint32_t length, hash;
    union {
        void *value;
        uint32_t index;
    };
};

static uint32_t hash_bytes(const unsigned char *bytes, size_t length) {
    uint64_t hash = length;
    for (; length >= sizeof(uint64_t); bytes += sizeof(uint64_t), length -= sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, bytes, sizeof word);
        hash = (hash ^ word ^ hash >> 29) * 0x9e3779b97f4a7c15;
    }
    for (size_t i = 0; i < length; i++) hash = (hash ^ bytes[i] ^ hash >> 29) * 0x9e3779b97f4a7c15;
    return (uint32_t)(hash >> 32);
}

/* The key's entry, or the empty one where it belongs. */
static MapEntry *probe(const Map *map, const void *key, size_t length, uint32_t hash) {
    for (size_t at = hash;; at++) {
        MapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->length == length &&
                            memcmp(entry->key, key, length) == 0))
            return entry;
    }
}

static void grow(Arena *arena, Map *map) {
    Map old = *map;
    map->capacity = MAX(old.capacity * 4, 16);
    map->entries = NEW_ARRAY(arena, MapEntry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        MapEntry entry = old.entries[i];
        if (entry.key) *probe(map, entry.key, entry.length, entry.hash) = entry;
    }
}

static MapEntry *find(const Map *map, const void *key, size_t length) {
    MapEntry *entry = map->count ? probe(map, key, length, hash_bytes(key, length)) : NULL;
    return entry && entry->key ? entry : NULL;
}

static MapEntry *find_or_add(Arena *arena, Map *map, const void *key, size_t length) {
    if (map->count * 3 >= map->capacity * 2) grow(arena, map);
    uint32_t hash = hash_bytes(key, length);
    MapEntry *entry = probe(map, key, length, hash);
    if (!entry->key) {
        *entry = (MapEntry){
            .key = arena_copy(arena, key, length), .length = (uint32_t)length, .hash = hash};
        map->count++;
    }
    return entry;
}

void *map_get(const Map *map, const void *key, size_t length) {
    MapEntry *entry = find(map, key, length);
    return entry ? entry->value : NULL;
}

void **map_slot(Arena *arena, Map *map, const void *key, size_t length) {
    return &find_or_add(arena, map, key, length)->value;
}

int64_t map_get_index(const Map *map, const void *key, size_t length) {
    MapEntry *entry = find(map, key, length);
    return entry ? (int64_t)entry->index : -1;
}

void map_put_index(Arena *arena, Map *map, const void *key, size_t length, uint32_t index) {
    find_or_add(arena, map, key, length)->index = index;
}

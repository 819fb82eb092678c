/* A growing array in an arena. All zeros is an empty one. Growing moves the items. */
#pragma once

#include "base/containers/arena.h"

#include <string.h>

#define VEC(Type)               \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }

typedef VEC(const char *) Strings;
typedef VEC(uint32_t) Indices;

static inline void *vec_grow(Arena *arena, void *items, size_t *capacity, size_t wanted,
                             size_t item_size) {
    if (items && wanted <= *capacity) return items;
    size_t larger = MAX(wanted, MAX(*capacity * 2, 2));
    void *moved = arena_alloc(arena, larger * item_size);
    if (items) memcpy(moved, items, *capacity * item_size);
    *capacity = larger;
    return moved;
}

#define VEC_RESERVE(arena, vec, wanted)                                     \
    ((vec)->items = vec_grow(arena, (vec)->items, &(vec)->capacity, wanted, \
                             sizeof(__typeof__(*(vec)->items))))

/* The item is evaluated first, so computing it may itself push to the array. */
#define VEC_PUSH(arena, vec, ...)                        \
    do {                                                 \
        __typeof__(*(vec)->items) pushed_ = __VA_ARGS__; \
        VEC_RESERVE(arena, vec, (vec)->count + 1);       \
        (vec)->items[(vec)->count++] = pushed_;          \
    } while (0)

#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])

/* `item` points at each item in turn. The array must not grow meanwhile. */
#define VEC_FOR(item, vec)                               \
    for (__typeof__(*(vec)->items) *item = (vec)->items; \
         item && item < (vec)->items + (vec)->count; item++)

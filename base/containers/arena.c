#include "base/containers/arena.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under AddressSanitizer each object is its own chunk, so that overruns between objects show. */
#ifdef WAVESIM_SANITIZE
enum { CHUNK_BYTES = 0 };
#else
enum { CHUNK_BYTES = 32 * 1024 };
#endif

struct ArenaChunk {
    ArenaChunk *previous;
    max_align_t bytes[];
};

static char *add_chunk(Arena *arena, size_t size) {
    ArenaChunk *chunk = calloc(1, sizeof(ArenaChunk) + size);
    if (!chunk) return NULL;
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    return (char *)chunk->bytes;
}

static size_t padding_for(const char *address, size_t alignment) {
    return -(uintptr_t)address & (alignment - 1);
}

void *arena_try_alloc(Arena *arena, size_t size, size_t alignment) {
    if (size >= SIZE_MAX / 2) return NULL;
    if (size + 1 > CHUNK_BYTES / 4) {
        char *own = add_chunk(arena, size + (alignment > _Alignof(max_align_t) ? alignment : 0));
        return own ? own + padding_for(own, alignment) : NULL;
    }
    if (arena->room < size + alignment) {
        char *fresh = add_chunk(arena, CHUNK_BYTES);
        if (!fresh) return NULL;
        arena->next = fresh;
        arena->room = CHUNK_BYTES;
    }
    size_t padding = padding_for(arena->next, alignment);
    char *object = arena->next + padding;
    arena->next = object + size;
    arena->room -= padding + size;
    return object;
}

void *arena_alloc(Arena *arena, size_t size) {
    void *object = arena_try_alloc(arena, size, sizeof(uint64_t));
    if (object) return object;
    errno = ENOMEM;
    abort();
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_strndup(Arena *arena, const char *text, size_t length) {
    char *copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_strdup(Arena *arena, const char *text) {
    return arena_strndup(arena, text, strlen(text));
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_alloc(arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(Arena *arena) {
    while (arena->chunks) {
        ArenaChunk *previous = arena->chunks->previous;
        free(arena->chunks);
        arena->chunks = previous;
    }
    *arena = (Arena){0};
}

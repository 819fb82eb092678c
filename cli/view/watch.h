/* Noticing that a file has been saved. */
#pragma once

#include "cli/input/load.h"

typedef struct {
    const char *path;
    uint64_t stamp;
} WatchedFile;

/* Start one as `Watcher watcher = {.arena = arena}`. */
typedef struct {
    Arena *arena;
    VEC(WatchedFile) files;
} Watcher;

void watch_file(Watcher *watcher, const char *path);
/* A program, and the headers that it may include. */
void watch_program(Watcher *watcher, const LoadRequest *request);
/* Since the last call. */
bool watch_has_changed(Watcher *watcher);

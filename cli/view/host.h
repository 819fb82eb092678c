/* Gives the visualizer its programs: the input of the command line, or a lesson. */
#pragma once

#include "cli/input/job.h"
#include "viz/session.h"

typedef struct {
    const char *path;
    uint64_t stamp;
} WatchedFile;

typedef struct {
    /* Set these, and zero the rest. */
    Arena *arena;
    const Options *options;
    const char *path;   /* NULL if there are only the lessons */
    const Source *text; /* stands in for the file, if not NULL */

    const Source *standard_input;
    VEC(WatchedFile) files;
} CommandLineHost;

Host host_from_command_line(CommandLineHost *state);

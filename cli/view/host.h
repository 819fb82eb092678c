/* Gives the visualizer its programs: the input of the command line, or a lesson. */
#pragma once

#include "cli/input/job.h"
#include "cli/view/watch.h"
#include "viz/session.h"

typedef struct {
    /* Set these, and zero the rest. */
    Arena *arena;
    const Options *options;
    const char *path;   /* NULL if there are only the lessons */
    const Source *text; /* stands in for the file, if not NULL */

    const Source *standard_input;
    Watcher watcher;
} CommandLineHost;

Host host_from_command_line(CommandLineHost *state);

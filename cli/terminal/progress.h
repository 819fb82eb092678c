/* A line on standard error that says how far a long run has come, if that is a terminal. */
#pragma once

#include "sim/run.h"

#define ERASE_LINE "\r\033[K"

/* Brackets the work on case `index` of `count`. Nothing should be printed in between. */
void progress_begin(const char *path, size_t index, size_t count);
void progress_end(void);
/* Has the line count the work-groups of the run that is about to start. */
void progress_watch(const Launch *launch, RunOptions *run);
/* Safe in a signal handler. */
bool progress_is_shown(void);

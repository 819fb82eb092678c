/* One run of a launch, with one of its waves recorded. */
#pragma once

#include "viz/lessons.h"
#include "viz/replay/replay.h"
#include "viz/words/listing.h"

typedef enum { LEVEL_AS_GIVEN, LEVEL_O0, LEVEL_O2 } Level;

/* What to run. Whatever is left zero stays as the input and the command line have it. */
typedef struct {
    const Lesson *lesson; /* instead of the input */
    bool is_fixed;        /* the lesson's second kernel */
    Mode mode;
    Level level;
    uint64_t wave;
    /* If not 0, `wave` counts waves of this size, and the nearest wave that exists will do. */
    unsigned wave_unit;
} Setup;

typedef struct {
    const char *name;
    const char *maker; /* "-O2", or a compiler's command; NULL for assembly */
    bool has_levels;   /* Setup.level means something */
    const Program *program;
    const Source *source; /* that the program was made from; it may be NULL */
    const Launch *launch;
    const void *job; /* the host's own */
    Arena arena;     /* for what the host cannot put in the one that it is given */
} Subject;

/* How the view gets its programs. The command line supplies one. */
typedef struct {
    void *context;
    bool (*load)(void *context, Arena *arena, const Setup *setup, Subject *subject, Diag *diag);
    bool (*run)(Arena *arena, const Subject *subject, RunOptions *options, RunResult *result,
                Diag *diag);
    /* Whether a file has been saved since the last load. It may be NULL. */
    bool (*has_changed)(void *context);
} Host;

typedef VEC(Edit) Edits;

typedef struct {
    Arena arena;
    Subject subject;
    RunResult result;
    Outline outline;
    Listing listing; /* of the outline's source */
    Replay replay;   /* it has at least one step */
    uint64_t wave_count;
} Session;

/* NULL on failure, with a whole diagnostic added to `error`. */
Session *session_open(const Host *host, const Setup *setup, const Edits *edits, Text *error);
void session_close(Session *session);
/* A work-group at the edge of the grid may lack its last waves. */
bool session_has_wave(const Session *session, uint64_t wave);

typedef struct {
    uint64_t wave, step;
    unsigned lane;
} Spot;

/* Where to look for a finding. For a mismatch in a buffer, the launch runs again to find the last
 * store to the wrong element. False if there is no such place, as when nothing wrote it. */
bool session_locate(const Session *session, const Host *host, const Setup *setup,
                    const Finding *finding, Spot *spot);

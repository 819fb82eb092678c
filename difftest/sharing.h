/* Races between work-items, even those of one wave, which --check lets pass. A reduction must not
 * drift into one, since a compiler may then give any answer. */
#pragma once

#include "difftest/sample.h"
#include "lowering/front/tree.h"

/* Start one as `Sharing sharing = {.arena = arena}`. */
typedef struct {
    Arena *arena;
    Map words;
} Sharing;

typedef struct {
    uint64_t address;
    unsigned size;
    Access access;
    uint64_t item, group, phase; /* a group's phase ends at each barrier */
} Touch;

/* Records an access. False if it races with an earlier one. */
bool sharing_touch(Sharing *sharing, Touch touch);

/* Watches the accesses of our own -O0 code. False, with a diagnostic, if there is a race. */
bool sharing_check_opencl(Arena *arena, const Unit *unit, const Sample *sample, Diag *diag);

/* Lowering a kernel, and running it against the reference. */
#pragma once

#include "isa/launch/launch.h"
#include "lowering/lower.h"

/* Fails the test unless the kernel lowers. */
Program *must_lower(Arena *arena, const Unit *unit, LowerOptions options);
/* Runs a copy of the launch with --check, and fails the test unless memory and lanes agree with
 * the reference. Returns the copy. `label` names the run in a failure. */
Launch must_agree(Arena *arena, const Unit *unit, const Program *program, const char *kernel_name,
                  const Launch *launch, const char *label);
/* A one-dimensional launch with no arguments yet. */
Launch launch_of(uint32_t grid, uint32_t group);
void *launch_add_buffer(Arena *arena, Launch *launch, Element element, size_t count);
void launch_add_value(Arena *arena, Launch *launch, Element element, uint64_t bits);

/* The numbers that the cycle model runs on. The rows are in figures.def. */
#pragma once

#include "isa/target.h"

typedef struct Machine {
#define FIGURE(name, ...) int32_t name;
#include "sim/timing/figures.def"
} Machine;

enum { MAX_COMPUTE_UNITS = 1024, FIGURE_COUNT = sizeof(Machine) / sizeof(int32_t) };

typedef struct {
    const char *basis; /* "measured", "documented", "assumed" or "unused" */
    const char *description;
} FigureSource;

typedef struct {
    const char *name, *description;
    size_t offset; /* in Machine */
    int32_t least, most;
    int32_t values[TARGET_COUNT];
    const FigureSource *sources[TARGET_COUNT];
} Figure;

extern const Figure figure_table[FIGURE_COUNT];

Machine machine_default(const Target *target);

static inline int32_t *machine_figure(Machine *machine, const Figure *figure) {
    return (int32_t *)((char *)machine + figure->offset);
}

#include "sim/timing/machine.h"

#define SOURCE(name, basis, description) \
    static const FigureSource source_##name = {basis, description};
#include "sim/timing/sources.def"

// clang-format off
const Figure figure_table[FIGURE_COUNT] = {
#define FIGURE(name, least, most, gfx9, source9, gfx10, source10, gfx11, source11, description) \
    {#name, description, offsetof(Machine, name), least, most, {gfx9, gfx10, gfx11},            \
     {&source_##source9, &source_##source10, &source_##source11}},
#include "sim/timing/figures.def"
};
// clang-format on

Machine machine_default(const Target *target) {
    Machine machine = {0};
    for (const Figure *figure = figure_table; figure < figure_table + FIGURE_COUNT; figure++)
        *machine_figure(&machine, figure) = figure->values[target->id];
    return machine;
}

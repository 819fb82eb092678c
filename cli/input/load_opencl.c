#include "cli/input/load.h"
#include "cli/options/pass_options.h"
#include "isa/text/print.h"

const OptionSpec lowering_options[] = {
    {"-O0", NULL, "the textbook lowering: one mask sequence for each construct", OPTION_IN_COMMENT},
    {"-O2", NULL, "the optimised lowering (the default)", OPTION_IN_COMMENT},
    {0},
};

const Unit *load_unit(Arena *arena, const LoadRequest *request, Diag *diag) {
    return unit_parse(arena, request->source, &request->compiler_options, diag);
}

bool load_opencl(Arena *arena, const LoadRequest *request, Loaded *loaded, Diag *diag) {
    LowerOptions how = {.mode = request->mode};
    pass_options_read(arena, request->options, &how);
    /* A case file's cases share one program, so only the command line narrows it to one kernel. */
    how.kernel = option_text(request->options, "--kernel");
    loaded->maker = how.optimizes ? "-O2" : "-O0";
    loaded->unit = load_unit(arena, request, diag);
    loaded->program = loaded->unit ? lower_unit(arena, loaded->unit, &how, diag) : NULL;
    pass_options_report(&how);
    if (loaded->program)
        print_program(arena, loaded->program, arena_printf(arena, "%s (lowered)", request->path));
    return loaded->program != NULL;
}

#include "cli/input/load.h"

const OptionSpec lowering_options[] = {{0}};

const Unit *load_unit(Arena *arena, const LoadRequest *request, Diag *diag) {
    (void)arena;
    diag_error(diag, request->blame, "OpenCL C is not supported yet");
    return NULL;
}

bool load_opencl(Arena *arena, const LoadRequest *request, Loaded *loaded, Diag *diag) {
    return (loaded->unit = load_unit(arena, request, diag)) != NULL;
}

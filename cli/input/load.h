/* From a file of any kind to a Program. */
#pragma once

#include "cli/options.h"
#include "isa/program.h"

typedef struct Unit Unit;

typedef struct {
    const char *path;
    const Source *source; /* the file's text; NULL for a binary file */
    Span blame;           /* where the file was named */
    Mode mode;
    const char *kernel;       /* NULL if none was named */
    Strings compiler_options; /* words such as -DN=4, each with its value joined on */
    const Options *options;
} LoadRequest;

typedef struct {
    Program *program;
    const Source *source; /* what the user wrote: OpenCL C, LLVM IR or the assembly itself */
    const Unit *unit;     /* only where our own front end read it */
    const char *maker;    /* for reports: "-O2", or the compiler's command; NULL for assembly */
} Loaded;

extern const OptionSpec program_options[], lowering_options[];

bool load_is_binary(const char *path);
bool load_program(Arena *arena, const LoadRequest *request, Loaded *loaded, Diag *diag);

/* load_opencl.c: through our own front end, and through our own lowering. */
const Unit *load_unit(Arena *arena, const LoadRequest *request, Diag *diag);
bool load_opencl(Arena *arena, const LoadRequest *request, Loaded *loaded, Diag *diag);

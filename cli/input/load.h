/* From a file of any kind to a Program. */
#pragma once

#include "cli/compiler/compiler.h"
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
    const Source *log;    /* the compiler's dumps after each pass, with --log or --after */
} Loaded;

extern const OptionSpec program_options[], lowering_options[];

bool load_is_binary(const char *path);
bool load_is_assembly(const char *path);
bool load_program(Arena *arena, const LoadRequest *request, Loaded *loaded, Diag *diag);
/* What a compiler made of `path`, as assembly even if it wrote a code object. NULL on failure. */
const Source *load_compiler_output(Arena *arena, const char *path, const CompileResult *result,
                                   const Options *options, Diag *diag);

/* load_opencl.c: through our own front end, and through our own lowering. */
const Unit *load_unit(Arena *arena, const LoadRequest *request, Diag *diag);
bool load_opencl(Arena *arena, const LoadRequest *request, Loaded *loaded, Diag *diag);

/* load_mir.c */
/* Whether it is MIR, in either syntax, that is to run as it is and not be compiled. */
bool load_is_mir(const LoadRequest *request);
bool load_mir(Arena *arena, const LoadRequest *request, Loaded *loaded, Diag *diag);
/* Replaces a compiled program with the dump of its log that --after names. */
bool load_logged_mir(Arena *arena, const LoadRequest *request, Loaded *loaded, Diag *diag);
/* The flags that make a compiler log its MIR. */
Strings load_log_flags(Arena *arena, const Compiler *compiler);

/* Compiling with an outside compiler: --compiler CMD. */
#pragma once

#include "cli/compiler/process.h"
#include "cli/options/options.h"
#include "isa/target.h"

typedef enum {
    COMPILER_CLANG,
    COMPILER_LLC,
    COMPILER_TEMPLATE, /* a command with {in} and {out}, to which nothing is added */
} CompilerKind;

/* Read-only once it is made, so threads may share it. */
typedef struct {
    const char *command; /* as the user wrote it */
    Strings words;
    CompilerKind kind;
    unsigned timeout_seconds;
    const char *device_libraries; /* the folder that the user named, or NULL */
    const char *level;            /* wavesim's own -O0 or -O2, for a command that has no -O */
    bool has_exact_floats;
} Compiler;

/* Rows for a command's option table. */
// clang-format off
#define COMPILER_OPTION_ROWS \
    {"--compiler", "CMD", "compile with clang or llc (\"clang-19 -O2\"), or with any command\n" \
                          "that holds {in} and {out}", 0}, \
    {"--compiler-timeout", "SECONDS", "stop a compiler that takes longer (default 60)", 0}, \
    {"--exact-floats", NULL, "keep clang from fusing or approximating float arithmetic, as diff,\n" \
                             "reduce and bisect always do", 0}, \
    {"--device-libs", "FOLDER", "take OpenCL's built-ins from AMD's device libraries there", 0}
// clang-format on

bool compiler_parse(Arena *arena, const char *command, Compiler *compiler, Diag *diag);
/* From the options of COMPILER_OPTION_ROWS, of which --compiler must be given. */
bool compiler_from_options(Arena *arena, const Options *options, Compiler *compiler, Diag *diag);

/* Adds -D, -U or -I, by its letter, with the value joined on. A folder is relative to the file that
 * `span` is in. Whatever goes in CompileRequest.options with a value must come through here. */
bool compiler_add_option(Arena *arena, Strings *options, char letter, const char *value, Span span,
                         Diag *diag);
/* The same for each of the three among `options`. */
bool compiler_add_options(Arena *arena, const Options *options, Strings *words, Diag *diag);

typedef struct {
    const char *path; /* its extension gives the language: .cl, .ll or .mir */
    const char *text; /* compiled in place of the file, which need not exist; may be NULL */
    Mode mode;        /* what is open comes from the command, then the program, then the defaults */
    Strings options;  /* for OpenCL C: words such as -DN=4, each with its value joined on */
    Strings extra_flags;       /* put last, such as -print-after-all; for clang, with -mllvm */
    const atomic_bool *cancel; /* setting it stops the compiler; may be NULL */
} CompileRequest;

typedef enum {
    COMPILE_OK,
    COMPILE_REJECTED, /* it reported an error in the program, or wrote nothing */
    COMPILE_CRASHED,
    COMPILE_HUNG,
    COMPILE_UNLINKED, /* the program calls functions that nothing defines */
    COMPILE_NOT_RUN,  /* it is missing, has no room, or does not suit the program or the target */
    COMPILE_CANCELLED,
} CompileStatus;

typedef struct {
    CompileStatus status;
    const char *output; /* what it wrote, followed by a zero; NULL unless all went well */
    size_t output_size;
    const char *log; /* its standard error; never NULL */
    Strings words;   /* the command as it was run */
    Mode mode;       /* for a COMPILER_TEMPLATE, what the request left open stays open */
} CompileResult;

/* Thread-safe. Unless the status is COMPILE_OK, it returns false and `diag` explains. */
bool compiler_run(Arena *arena, const Compiler *compiler, const CompileRequest *request,
                  CompileResult *result, Diag *diag);

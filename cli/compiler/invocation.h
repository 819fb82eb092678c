/* What the files of this folder share: one run of a compiler. */
#pragma once

#include "cli/compiler/compiler.h"

typedef struct {
    Arena *arena;
    const Compiler *compiler;
    const CompileRequest *request;
    Mode mode;
    Span span; /* the program as a whole */
    const char *folder, *input, *output;
    const char *header;           /* our built-ins, or NULL */
    const char *device_libraries; /* a folder, or NULL */
} Invocation;

/* command_line.c */
/* The rest of the command's last word that starts with `flag`, or NULL. */
const char *compiler_flag(const Compiler *compiler, const char *flag);
/* Whether the command itself tells clang where the device libraries are. */
bool compiler_names_libraries(const Compiler *compiler);
/* Checks that the compiler suits the program, and settles the mode. */
bool invocation_check(Invocation *run, Diag *diag);
Strings invocation_words(const Invocation *run);

/* source_options.c: the same path, spelt so that a compiler takes it for nothing else. */
const char *path_as_operand(Arena *arena, const char *path);

/* builtins.c */
const char *builtins_header(const Invocation *run);
/* The functions that the assembly calls and does not define, as "sin, cos"; "" if none. */
const char *builtins_missing(Arena *arena, const char *assembly);
/* Where AMD's device libraries are installed, or NULL. */
const char *builtins_find_device_libraries(Arena *arena);

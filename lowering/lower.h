/* From the typed tree to a Program. lower.c has the list of passes. */
#pragma once

#include "isa/program.h"
#include "lowering/front/tree.h"

typedef struct Compilation Compilation;

typedef struct {
    const char *name;
    void (*run)(Compilation *compilation);
    enum {
        PASS_REQUIRED,
        PASS_ALWAYS,     /* at -O0 too, but it can be disabled */
        PASS_OPTIMIZING, /* at -O2 only */
    } kind;
    const char *summary;
} Pass;

typedef struct {
    Mode mode;
    bool optimizes;     /* -O2 */
    const char *kernel; /* NULL for all of them */
    Strings disabled;   /* names of passes */
    Strings dump_after; /* names of passes, or "all" */
    Text *dumps;        /* needed with dump_after */
    Text *remarks;      /* NULL unless they are wanted */
    /* For testers; either may be NULL. The first may change the code, from `select` on. */
    void (*after_pass)(void *context, const Pass *pass, Program *program);
    void (*on_fired)(void *context, const Pass *pass);
    void *context;
} LowerOptions;

/* The program is validated, but not printed: its instructions have no lines. NULL on failure. */
Program *lower_unit(Arena *arena, const Unit *unit, const LowerOptions *options, Diag *diag);
/* In the order that they run. A pass may be there more than once. The list ends with NULL. */
const Pass *const *lower_passes(void);

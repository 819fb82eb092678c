/* LLVM's machine IR as a Program. Virtual registers and spill slots become further registers, and
 * pseudo-instructions become real ones, each with the line of the MIR that it came from. */
#pragma once

#include "isa/program.h"

/* One function at one point of the compilation: a YAML document, or one dump of a log. */
typedef struct {
    const char *function;
    const char *pass;    /* that a log printed it after or before; "" if unknown */
    bool is_before;      /* -print-before */
    unsigned occurrence; /* of that pass for this function, from 1 */
    bool is_unfinished;  /* the log has yet to reach finalize-isel */
    /* The header is from `first_line` up to `body_line`, and the body up to `end_line`. */
    uint32_t first_line, body_line, end_line;
} MirDump;

typedef struct {
    const Source *source;
    bool is_log;    /* of -print-after-all, not the YAML of -stop-after */
    const char *ir; /* the LLVM IR module; "" if there is none */
    Map entities;   /* its functions, variables, types and so on, by name */
    VEC(MirDump) dumps;
    Map mnemonics[TARGET_COUNT];
} MirFile;

/* Whether the text is MIR, in either syntax. */
bool mir_recognise(const char *text);
/* Finds the functions, without reading them yet. NULL on failure. */
MirFile *mir_open(Arena *arena, const Source *source, Diag *diag);
/* `function` may be NULL where there is one, or one kernel. `pass` is "NAME" or "NAME,N" for its
 * Nth run, or NULL for the last dump. NULL on failure. */
const MirDump *mir_find_dump(const MirFile *file, const char *function, const char *pass,
                             Diag *diag);
/* Fills what `mode` leaves open from the function's attributes and the file's RUN lines. */
bool mir_declared_mode(const MirFile *file, const MirDump *dump, Mode *mode, Diag *diag);
/* The width of the function's lane masks; 0 if it has none, or cannot be read. */
unsigned mir_evident_wave_size(const MirFile *file, const MirDump *dump);

typedef struct {
    Mode mode;
    /* What the same compilation ended in, or NULL. It tells how to launch the kernel of a log. */
    const Program *assembly;
    bool is_fragment; /* it has no launch, and what it leaves undefined is its input */
    bool adds_waits;  /* wait after each access, unless si-insert-waitcnts has run */
    bool renumbers;   /* name registers and blocks as llc will after reading the file */
} MirOptions;

typedef struct {
    const char *name; /* "%5" */
    Operand registers;
} MirRegister;

typedef struct {
    uint32_t number, position; /* the N of bb.N, and its label's index in Program.code */
    Indices successors;        /* numbers */
} MirBlock;

/* Registers that the MIR calls live at an instruction that does not compute with them: the
 * implicit uses of S_ENDPGM or S_NOP, or the live-ins of a block that ends the function. */
typedef struct {
    uint32_t position; /* in Program.code */
    VEC(MirRegister) registers;
    VEC(Operand) defined; /* by its implicit-def operands */
} MirUse;

typedef struct {
    Program *program; /* with one kernel; a function that is no kernel runs as a snippet */
    VEC(MirRegister) registers; /* the virtual ones */
    /* Only of a fragment. */
    VEC(MirBlock) blocks;
    VEC(MirUse) uses;
    VEC(MirRegister) results; /* what the last block writes, and nothing then reads */
} MirProgram;

/* NULL, with a diagnostic, for anything that is not known exactly. */
MirProgram *mir_translate(Arena *arena, const MirFile *file, const MirDump *dump,
                          const MirOptions *options, Diag *diag);
/* Whether LLVM printed it, so that its numbers are LLVM's own. */
bool mir_is_printed(const MirFile *file, const MirDump *dump);
/* Whether it is a whole kernel that llc compiled from IR, and so no fragment. `function` is as for
 * mir_find_dump. */
bool mir_is_launchable(const MirFile *file, const char *function);
/* The register of that name, without its '$'; absent if there is none. */
Operand mir_physical_register(const char *name);

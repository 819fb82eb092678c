/* What every peephole pass needs: facts about each instruction, searches, and edits that keep the
 * facts true. An instruction keeps its index until the editor is closed. */
#pragma once

#include "lowering/pass.h"
#include "lowering/peephole/editor/scalars.h"

#define NOWHERE UINT32_MAX

/* No search looks further than this many entries, which keeps every pass linear. */
enum { SEARCH_WINDOW = 96 };

/* The sweeps over all the code read only this, which is a third the size of an instruction. */
typedef struct {
    Scalars reads, writes;
    Scalars live_after;
    uint32_t target;       /* the index of a branch's label, or NOWHERE */
    uint32_t first_branch; /* of a label: a branch to it, or NOWHERE */
    uint32_t next_branch;  /* of a branch: another to the same label, or NOWHERE */
    uint16_t opcode;
    bool has_symbol : 1; /* among its sources */
    bool is_removed : 1;
    bool is_opaque : 1;   /* it may read or write any register */
    bool is_pinned : 1;   /* other code counts on its place */
    bool is_entry : 1;    /* a label that may be reached by other means than a branch */
    bool is_named : 1;    /* a label that something names */
    bool follows_gap : 1; /* padding or a change of section lies between it and the last entry */
    bool is_optional : 1; /* for liveness: it reads nothing unless its results are live */
} Facts;

typedef struct {
    Compilation *compilation;
    Arena arena;
    Mode mode;
    Instruction *code;
    Facts *facts;
    Scalars *spoiled;           /* from each entry on, an edit has changed what these hold */
    const Instruction **before; /* inserted above it; its `reads` and `writes` are those of both */
    bool *has_instruction;      /* by line of the assembly, if there is one */
    uint32_t count;
    Operand exec, vcc; /* as wide as the wave */
    bool is_snippet;   /* a case can look at any register when it ends */
    bool has_changed;
} Editor;

/* editor.c */
/* Whether the code has either opcode. A pass that needs one asks first, to save the tables. */
bool code_has(const Compilation *compilation, Opcode one, Opcode other);
/* Returns NOWHERE, or an instruction that counts on the size of other code, so that nothing may be
 * edited. Close it either way. Liveness is left for liveness_compute. */
uint32_t editor_open(Editor *editor, Compilation *compilation);
/* Applies the edits. True if there were any. */
bool editor_close(Editor *editor);
/* Calls `edit` between the two, if the code may be edited. */
bool editor_run(Compilation *compilation, void (*edit)(Editor *editor));
/* The same, with liveness, and a call for each scalar instruction or branch that may be changed,
 * from the first. */
void editor_visit(Compilation *compilation, void (*visit)(Editor *editor, uint32_t at));
void editor_remove(Editor *editor, uint32_t at);
/* The new instruction takes over the old one's line. Registers that both write must get the same
 * values from both. */
void editor_replace(Editor *editor, uint32_t at, Instruction instruction);
void editor_insert_before(Editor *editor, uint32_t at, Instruction instruction);
/* Removes a scalar ALU instruction if nothing reads what it writes. */
bool editor_remove_if_dead(Editor *editor, uint32_t at);
/* Remarks about an instruction. `editor_kept` returns false. */
void editor_fired(Editor *editor, uint32_t at, const char *what);
bool editor_kept(Editor *editor, uint32_t at, const char *why);

static inline bool editor_is(const Editor *editor, uint32_t at, Opcode opcode) {
    return at != NOWHERE && !editor->facts[at].is_removed && editor->facts[at].opcode == opcode;
}
static inline bool editor_falls_through(const Editor *editor, uint32_t at) {
    return editor->facts[at].is_removed ||
           !opcode_has(editor->facts[at].opcode, NEVER_FALLS_THROUGH);
}
/* A note that looks at EXEC when control passes it. */
static inline bool editor_is_observer(const Editor *editor, uint32_t at) {
    return editor_is(editor, at, OP_statement) || editor_is(editor, at, OP_variable);
}
/* A scalar ALU instruction that does nothing but write registers, and that may be changed. */
bool editor_is_plain_scalar(const Editor *editor, uint32_t at);

/* layout.c */
/* Links branches and labels, and pins what must stay in place. Returns an instruction that counts
 * on the size of other code, or NOWHERE. */
uint32_t layout_analyse(Editor *editor);

/* liveness.c */
void liveness_compute(Editor *editor);
/* After edits from `first` to `last`, which lie in one block and change no later value. */
void liveness_update(Editor *editor, uint32_t first, uint32_t last);
Scalars liveness_before(const Editor *editor, uint32_t at);
/* Takes their operands from the variable notes that name a spoiled value. */
void liveness_forget_spoiled(Editor *editor);

static inline bool is_live_after(const Editor *editor, uint32_t at, Operand registers) {
    return scalars_have(editor->facts[at].live_after, registers);
}

/* search.c. All of these stay inside a block, and "between" leaves out both ends. */
/* Whether a search must not pass this entry. */
bool search_stops_at(const Editor *editor, uint32_t at);
/* The nearest instruction above `at` that writes any of the registers, or NOWHERE. */
uint32_t search_writer(const Editor *editor, uint32_t at, Operand registers);
/* The same, but only if the registers are exactly its destination. */
uint32_t search_definition(const Editor *editor, uint32_t at, Operand registers);
bool is_written_between(const Editor *editor, uint32_t first, uint32_t last, Operand registers);
/* For scalar registers. A note that observes EXEC reads it. */
bool is_read_between(const Editor *editor, uint32_t first, uint32_t last, Operand registers);
/* Whether `reader` is the only one to read the scalar value that `writer` puts in the registers. */
bool is_only_reader(const Editor *editor, uint32_t writer, uint32_t reader, Operand registers);
/* Makes the readers of the value that `old` has after `at` read `new`, and returns the last of
 * them (`at` if there is none). The write at `ignored` is taken to be gone. If some reader cannot
 * be changed, none is, and the result is NOWHERE. */
uint32_t forward_readers(Editor *editor, uint32_t at, Operand old, Operand new, uint32_t ignored);

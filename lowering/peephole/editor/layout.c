/* Which labels are reached from where, and what counts on its place in the code. */
#include "lowering/peephole/editor/editor.h"

#include "isa/text/read.h"

#include <ctype.h>
#include <strings.h>

/* How far below an s_getpc_b64 the additions that complete its address are looked for. */
enum { ADDRESS_WINDOW = 32 };

typedef struct {
    Editor *editor;
    const Program *program;
    uint32_t *places; /* for each symbol, the index of its label plus one; 0 if it has none */
} Layout;

static uint32_t place_of(const Layout *layout, uint64_t symbol) {
    return layout->places[symbol] ? layout->places[symbol] - 1 : NOWHERE;
}

static void mark_label(const Layout *layout, uint32_t place, bool is_entry) {
    if (place == NOWHERE) return;
    layout->editor->facts[place].is_named = true;
    layout->editor->facts[place].is_entry |= is_entry;
}

static bool is_distance(Operand operand) {
    return operand.relocation == RELOCATION_DISTANCE_LO ||
           operand.relocation == RELOCATION_DISTANCE_HI;
}

static bool is_relative_address(Operand operand) {
    return operand.kind == OPERAND_SYMBOL && operand.relocation != RELOCATION_NONE &&
           operand.relocation != RELOCATION_ABS32_LO && operand.relocation != RELOCATION_ABS32_HI;
}

/* For a branch by a number, the reader makes up a label that is nowhere in the text. */
static bool is_written_label(const Program *program, Operand target) {
    return target.kind == OPERAND_SYMBOL &&
           (!program->assembly || program->symbols.items[target.index].first_use.source);
}

/* False if the instruction names a place in the code by anything but its label. */
static bool link_labels(const Layout *layout, uint32_t at) {
    const Instruction *instruction = &layout->editor->code[at];
    Facts *facts = layout->editor->facts;
    const Operand *target = instruction_branch_target(instruction);
    if (target && !is_written_label(layout->program, *target)) return false;
    for (unsigned i = 0; i < MAX_SOURCES; i++) {
        const Operand *source = &instruction->src[i];
        if (source->kind != OPERAND_SYMBOL) continue;
        uint32_t place = place_of(layout, source->index);
        mark_label(layout, place, source != target && !instruction_is_note(instruction));
        if (is_distance(*source)) mark_label(layout, place_of(layout, source->value), true);
        else if (place != NOWHERE && source->value && !is_relative_address(*source)) return false;
        if (source != target || place == NOWHERE) continue;
        facts[at].target = place;
        facts[at].next_branch = facts[place].first_branch;
        facts[place].first_branch = at;
    }
    return true;
}

/* The addends of a pc-relative address count the bytes from its s_getpc_b64. False if numbers are
 * added instead, which may lead anywhere. */
static bool pin_address(Editor *editor, uint32_t getpc) {
    uint32_t last = getpc;
    for (uint32_t at = getpc + 1; at < MIN(editor->count, getpc + ADDRESS_WINDOW); at++) {
        const Instruction *instruction = &editor->code[at];
        if (instruction->opcode == OP_s_getpc_b64 ||
            opcode_has(instruction->opcode, BRANCHES | JUMPS))
            break;
        if (is_relative_address(instruction->src[0]) || is_relative_address(instruction->src[1]))
            last = at;
    }
    for (uint32_t at = getpc; at <= last; at++) editor->facts[at].is_pinned = true;
    return last != getpc;
}

/* An s_clause counts the instructions below it, and between s_set_gpr_idx_on and _off a VGPR's
 * name does not say which one is meant. */
static void pin_runs(Editor *editor) {
    uint64_t clause_left = 0;
    bool is_indexing = false;
    for (uint32_t at = 0; at < editor->count; at++) {
        Opcode opcode = editor->facts[at].opcode;
        if (opcode_info(opcode)->format == FORMAT_NOTE) continue;
        if (clause_left || is_indexing) editor->facts[at].is_pinned = true;
        clause_left -= clause_left > 0;
        if (opcode == OP_s_clause) clause_left = (editor->code[at].src[0].value & 63) + 1;
        if (opcode == OP_s_set_gpr_idx_on) is_indexing = true;
        if (opcode == OP_s_set_gpr_idx_off) is_indexing = false;
    }
}

static size_t word_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_' || at[length] == '.' ||
           at[length] == '$')
        length++;
    return length;
}

/* Where a line's directive or assignment starts, or NULL if it has none. */
static const char *find_directive(const char *at) {
    for (;;) {
        at += strspn(at, " \t");
        const char *next = at + word_length(at);
        next += strspn(next, " \t");
        if (*next != ':') return *at == '.' || *next == '=' ? at : NULL;
        at = next + 1;
    }
}

static bool makes_gap(const char *directive) {
    static const char *const prefixes[] = {".sect", ".text",     ".pushsect", ".popsect", ".prev",
                                           ".fill", ".p2alignl", ".org",      ".subsect"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncasecmp(directive, prefixes[i], strlen(prefixes[i])) == 0) return true;
    return false;
}

/* The first entry below a line. */
static uint32_t find_below(const Editor *editor, uint32_t line) {
    uint32_t low = 0, high = editor->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (editor->code[middle].line <= line) low = middle + 1;
        else high = middle;
    }
    return low;
}

/* The Program leaves out most directives, but sizes, tables and debug information name labels. */
static void read_directives(const Layout *layout) {
    Editor *editor = layout->editor;
    const Source *source = layout->program->assembly;
    const char *text = assembly_without_comments(&editor->arena, source);
    Map named = {0};
    for (uint32_t line = 1; line <= source->line_starts.count; line++) {
        if (editor->has_instruction[line]) continue;
        const char *at = find_directive(text + source->line_starts.items[line - 1]);
        if (!at) continue;
        if (makes_gap(at)) editor->facts[find_below(editor, line)].follows_gap = true;
        for (size_t length; *at && *at != '\n'; at += MAX(length, 1)) {
            length = word_length(at);
            if (string_starts_with(at, ".L")) map_put_index(&editor->arena, &named, at, length, 0);
        }
    }
    for (uint32_t symbol = 0; named.count && symbol < layout->program->symbols.count; symbol++) {
        const char *name = layout->program->symbols.items[symbol].name;
        if (map_get_index(&named, name, strlen(name)) >= 0)
            mark_label(layout, place_of(layout, symbol), true);
    }
}

uint32_t layout_analyse(Editor *editor) {
    const Program *program = editor->compilation->program;
    Layout layout = {editor, program,
                     NEW_ARRAY(&editor->arena, uint32_t, program->symbols.count + 1)};
    for (uint32_t at = 0; at < editor->count; at++) {
        if (editor->facts[at].opcode != OP_label) continue;
        uint32_t symbol = editor->code[at].src[0].index;
        layout.places[symbol] = at + 1;
        if (!string_starts_with(program->symbols.items[symbol].name, ".L"))
            mark_label(&layout, at, true);
    }
    for (uint32_t at = 0; at < editor->count; at++) {
        const Facts *facts = &editor->facts[at];
        bool has_links =
            facts->opcode != OP_label && (facts->has_symbol || opcode_has(facts->opcode, BRANCHES));
        if ((has_links && !link_labels(&layout, at)) ||
            (facts->opcode == OP_s_getpc_b64 && !pin_address(editor, at)))
            return at;
    }
    pin_runs(editor);
    if (program->assembly) read_directives(&layout);
    return NOWHERE;
}

/* v = cndmask 0, 1, c; m = v_cmp_ne v, 1; d = exec & m  becomes  d = exec & ~c. */
#include "lowering/peephole/editor/masks.h"
#include "lowering/peephole/peephole.h"

/* A select whose readers cannot all be found in so many steps is kept. */
enum { MOST_STEPS = 512 };

static bool is_number(Operand operand, uint64_t value) {
    return operand_equal(operand, constant(value));
}

static bool has_modifiers(const Instruction *instruction) {
    const Modifiers *modifiers = &instruction->modifiers;
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        if (instruction->src[i].neg || instruction->src[i].abs) return true;
    return instruction->form > FORM_E64 || modifiers->clamp || modifiers->omod || modifiers->op_sel;
}

/* The VGPR that this instruction compares with 1, or NULL. */
static const Operand *tested_register(const Editor *editor, uint32_t at) {
    if (!editor_is(editor, at, OP_v_cmp_ne_u32) && !editor_is(editor, at, OP_v_cmp_ne_i32))
        return NULL;
    const Instruction *compare = &editor->code[at];
    for (unsigned i = 0; i < 2 && !has_modifiers(compare); i++)
        if (compare->src[i].kind == OPERAND_VGPR && is_number(compare->src[1 - i], 1))
            return &compare->src[i];
    return NULL;
}

static bool is_boolean_select(const Editor *editor, uint32_t at) {
    return editor_is(editor, at, OP_v_cndmask_b32) && !has_modifiers(&editor->code[at]) &&
           is_number(editor->code[at].src[0], 0) && is_number(editor->code[at].src[1], 1);
}

/* A write to a VGPR hides the old value only in the lanes that are live at the time. */
typedef enum {
    SAME_EXEC,   /* as the select's, so that a write ends its value */
    OTHER_EXEC,  /* any read may see its value */
    OVERWRITTEN, /* under another EXEC: only a read across lanes can see its value */
} Path;

typedef struct {
    uint32_t at;
    Path path;
} Place;

typedef struct {
    Editor *editor;
    Operand value;
    Place places[MOST_STEPS + 1]; /* where paths start: those still to follow come last */
    uint32_t place_count, steps;
    uint32_t notes[MOST_STEPS], note_count; /* of variables that the value may be */
} Walk;

static void add_place(Walk *walk, Place place) {
    for (uint32_t i = 0; i < walk->place_count; i++)
        if (walk->places[i].at == place.at && walk->places[i].path == place.path) return;
    walk->places[walk->place_count++] = place;
}

/* False if the value may be read on the way. */
static bool follow(Walk *walk, Place place) {
    const Editor *editor = walk->editor;
    for (uint32_t at = place.at;; at++) {
        if (at >= editor->count || ++walk->steps > MOST_STEPS) return false;
        const Instruction *instruction = &editor->code[at];
        const Facts *facts = &editor->facts[at];
        if (facts->is_removed) continue;
        if (facts->is_opaque || facts->follows_gap) return false;
        Effects effects;
        instruction_effects(instruction, editor->mode.wave_size, &effects);
        bool is_any_lane = opcode_has(instruction->opcode, CROSSES_LANES | IGNORES_EXEC) ||
                           instruction->form == FORM_DPP ||
                           instruction_info(instruction)->format == FORMAT_DS;
        if (effects_read(&effects, walk->value) && (place.path != OVERWRITTEN || is_any_lane)) {
            if (instruction->opcode != OP_variable) return false;
            walk->notes[walk->note_count++] = at;
        }
        if (effects_write(&effects, walk->value) && !is_any_lane) {
            if (place.path == SAME_EXEC) return true;
            place.path = OVERWRITTEN;
        }
        if (instruction_writes_exec(instruction)) place.path = OTHER_EXEC;
        if (opcode_has(instruction->opcode, BRANCHES))
            add_place(walk, (Place){facts->target, place.path});
        if (!editor_falls_through(editor, at)) return true;
    }
}

static bool remove_select_if_unread(Editor *editor, uint32_t select) {
    Walk walk = {.editor = editor, .value = editor->code[select].dst[0]};
    add_place(&walk, (Place){select + 1, SAME_EXEC});
    for (uint32_t i = 0; i < walk.place_count; i++)
        if (!follow(&walk, walk.places[i])) return false;
    for (uint32_t i = 0; i < walk.note_count; i++)
        editor->code[walk.notes[i]].src[1] = (Operand){0};
    editor_remove(editor, select);
    return true;
}

static bool fold(Editor *editor, uint32_t select, uint32_t compare, uint32_t at) {
    Operand condition = editor->code[select].src[2], result = editor->code[compare].dst[0];
    bool drops_compare = is_only_reader(editor, compare, at, result);
    if (is_written_between(editor, select, at, editor->exec))
        return editor_kept(editor, at, "EXEC changes after the select");
    if (is_written_between(editor, select, compare, condition) ||
        is_written_between(editor, compare, at, condition) ||
        (!drops_compare && operand_overlaps(condition, result)))
        return editor_kept(editor, at, "the condition is overwritten after the select");
    const Instruction *old = &editor->code[at];
    editor_replace(
        editor, at,
        mask_instruction(editor, MASK_ANDN2, old->dst[0], editor->exec, condition, old->origin));
    const char *what = "the AND inverts the condition itself; the compare has other readers";
    if (drops_compare) {
        editor_remove(editor, compare);
        what = remove_select_if_unread(editor, select)
                   ? "the AND inverts the condition itself; the select and the compare are gone"
                   : "the AND inverts the condition itself; the select may have other readers";
    }
    liveness_update(editor, select, at);
    editor_fired(editor, at, what);
    return true;
}

static void visit(Editor *editor, uint32_t at) {
    const Operand *mask = mask_op_at(editor, at) == MASK_AND ? mask_beside_exec(editor, at) : NULL;
    if (!mask) return;
    uint32_t compare = search_definition(editor, at, *mask);
    const Operand *tested = tested_register(editor, compare);
    uint32_t select = tested ? search_definition(editor, compare, *tested) : NOWHERE;
    if (is_boolean_select(editor, select)) fold(editor, select, compare, at);
    else if (tested)
        editor_kept(editor, at, "what is compared with 1 does not come from a select of 0 and 1");
    else if (operand_equal(editor->code[at].dst[0], editor->vcc) &&
             !mask_is_compare(editor, compare))
        editor_kept(editor, at, "the mask does not come from a compare in this block");
}

static void run(Compilation *compilation) {
    if (compilation->options->remarks || code_has(compilation, OP_v_cmp_ne_u32, OP_v_cmp_ne_i32))
        editor_visit(compilation, visit);
}

const Pass negated_condition_pass = {
    "negated-condition", run, PASS_OPTIMIZING,
    "fold a condition that is negated by way of a VGPR into s_andn2"};

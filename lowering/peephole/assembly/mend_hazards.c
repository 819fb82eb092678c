/* Some pairs of instructions must be kept apart, and whatever lay between them counted towards
 * that. Each pair is measured before and after the passes, and only what was lost is made up. So a
 * rule may take in more pairs than the hardware minds without touching code that did not change. */
#include "lowering/peephole/assembly/assembly.h"
#include "lowering/peephole/editor/editor.h"

enum {
    MOST_STEPS = 256,   /* of a search up the code; past them, the worst is assumed */
    ENDS_HAZARD = 1000, /* more distance than any rule asks for */
    /* s_waitcnt_depctr's fields. Zero waits, and ones do not. */
    DEPCTR_NONE = 0xffff,
    DEPCTR_VA_VDST = 0xf000,
    DEPCTR_SA_SDST = 1,
};

typedef struct {
    const Instruction *instruction;
    const OpcodeInfo *info;
    Effects effects;
} View;

typedef enum { CURE_NOP, CURE_VALU_WAIT, CURE_SALU_WAIT, CURE_MOVE } Cure;

typedef struct {
    unsigned targets, wave_size; /* 0 for both sizes */
    bool (*may_be_second)(const View *second);
    /* The distance that the two need; 0 if they need none. */
    unsigned (*needs)(const View *first, const View *second, bool has_passed_exec_write);
    /* The distance that an instruction between them gives. */
    unsigned (*gives)(const View *between);
    unsigned reach; /* the most that `needs` returns */
    Cure cure;
} Rule;

static void look_at(View *view, const Editor *editor, uint32_t at) {
    view->instruction = &editor->code[at];
    view->info = instruction_info(view->instruction);
    instruction_effects(view->instruction, editor->mode.wave_size, &view->effects);
}

static bool is_valu(const View *view) {
    return format_is_valu(view->info->format);
}

static bool feeds(const View *first, const View *second, OperandKind kind) {
    for (unsigned i = 0; i < first->effects.write_count; i++) {
        Operand written = first->effects.writes[i];
        if (written.kind == kind && written.index != REG_EXEC &&
            effects_read(&second->effects, written))
            return true;
    }
    return false;
}

static bool waits_for(const View *view, unsigned field) {
    return view->instruction->opcode == OP_s_waitcnt_depctr &&
           !(view->instruction->src[0].value & field);
}

/* gfx9: "Manually Inserted Wait States" in the Vega manual. */

static bool may_need_wait_states(const View *second) {
    return format_is_vector(second->info->format) || second->info->flags & HAS_EFFECT;
}

static unsigned needed_wait_states(const View *first, const View *second, bool unused) {
    (void)unused;
    const Instruction *later = second->instruction;
    bool is_memory = second->info->timing == TIMING_VMEM;
    if (is_valu(first)) {
        if (later->form == FORM_DPP && instruction_writes_exec(first->instruction)) return 5;
        if (is_memory && feeds(first, second, OPERAND_SGPR)) return 5;
        if (is_valu(second) && second->info->flags & (READS_VCC | IGNORES_EXEC) &&
            feeds(first, second, OPERAND_SGPR))
            return 4;
    }
    if (later->form == FORM_DPP && feeds(first, second, OPERAND_VGPR)) return 2;
    if (first->info->flags & WRITES_MODE && second->info->src[0] == TYPE_HWREG) return 2;
    if (format_is_salu(first->info->format) && effects_write(&first->effects, sgpr(REG_M0, 1)))
        return second->info->flags & (READS_M0 | INDEXES_REGISTERS) ||
               second->info->timing == TIMING_MESSAGE || later->opcode == OP_s_ttracedata;
    Operand data = first->instruction->src[SRC_DATA];
    return first->info->timing == TIMING_VMEM && data.dwords > 2 && is_valu(second) &&
           effects_write(&second->effects, data);
}

static unsigned wait_states(const View *between) {
    const Instruction *instruction = between->instruction;
    return instruction->opcode == OP_s_nop ? (unsigned)(instruction->src[0].value & 15) + 1 : 1;
}

/* gfx11: a VALU result that is read too soon after a transcendental made it, or, in wave64, after
 * a scalar write to EXEC. */

static unsigned needed_after_trans(const View *first, const View *second, bool unused) {
    (void)unused;
    return first->info->timing == TIMING_TRANS && feeds(first, second, OPERAND_VGPR) ? 6 : 0;
}

static bool reads_two_vgprs(const View *second) {
    unsigned count = 0;
    for (unsigned i = 0; i < second->effects.read_count; i++)
        count += second->effects.reads[i].kind == OPERAND_VGPR;
    return is_valu(second) && count >= 2;
}

static unsigned needed_across_exec(const View *first, const View *second, bool has_passed) {
    return has_passed && is_valu(first) && feeds(first, second, OPERAND_VGPR) ? 8 : 0;
}

static unsigned valu_distance(const View *between) {
    bool drains = between->info->timing == TIMING_VMEM || between->info->timing == TIMING_LDS;
    return drains || waits_for(between, DEPCTR_VA_VDST) ? ENDS_HAZARD : is_valu(between);
}

/* gfx11, wave64: a scalar write to a register that a VALU instruction has just read as a mask. */

static bool writes_sgpr(const View *second) {
    Operand result = second->instruction->dst[0];
    return format_is_salu(second->info->format) && result.kind && result.index < REG_M0;
}

static unsigned needed_after_mask_read(const View *first, const View *second, bool unused) {
    (void)unused;
    Operand result = second->instruction->dst[0];
    bool reads_mask = first->info->src[2] == TYPE_MASK || first->info->flags & READS_VCC;
    return is_valu(first) && reads_mask && effects_read(&first->effects, result);
}

static unsigned scalar_read_distance(const View *between) {
    for (unsigned i = 0; i < between->effects.read_count && is_valu(between); i++)
        if (between->effects.reads[i].kind == OPERAND_SGPR &&
            between->effects.reads[i].index != REG_EXEC)
            return ENDS_HAZARD;
    return waits_for(between, DEPCTR_SA_SDST) ? ENDS_HAZARD : 0;
}

/* gfx11: a v_permlane with no VALU instruction since a v_cmpx. */

static bool is_permlane(const View *second) {
    return string_starts_with(second->info->name, "v_permlane");
}

static unsigned needed_after_cmpx(const View *first, const View *second, bool unused) {
    (void)second, (void)unused;
    return is_valu(first) && instruction_writes_exec(first->instruction);
}

static unsigned real_valu_distance(const View *between) {
    return is_valu(between) && between->instruction->opcode != OP_v_nop;
}

static const Rule rules[] = {
    {GFX9, 0, may_need_wait_states, needed_wait_states, wait_states, 5, CURE_NOP},
    {GFX11, 0, is_valu, needed_after_trans, valu_distance, 6, CURE_VALU_WAIT},
    {GFX11, 64, reads_two_vgprs, needed_across_exec, valu_distance, 8, CURE_VALU_WAIT},
    {GFX11, 64, writes_sgpr, needed_after_mask_read, scalar_read_distance, 1, CURE_SALU_WAIT},
    {GFX11, 0, is_permlane, needed_after_cmpx, real_valu_distance, 1, CURE_MOVE},
};

typedef struct {
    uint32_t at; /* the search goes on from this entry, upwards */
    unsigned distance;
    bool has_passed_exec_write;
} Trail;

/* How much distance is missing before the instruction at `at`, on the worst path to it. */
static unsigned find_shortfall(const Editor *editor, const Rule *rule, uint32_t at) {
    View second, first;
    look_at(&second, editor, at);
    if (!at || !rule->may_be_second(&second)) return 0;
    if (rule->cure == CURE_SALU_WAIT && at + 1 < editor->count) {
        look_at(&first, editor, at + 1);
        if (waits_for(&first, DEPCTR_SA_SDST)) return 0;
    }
    Trail trails[MOST_STEPS + 1];
    unsigned count = 0, steps = 0, shortfall = 0;
    if (editor_falls_through(editor, at - 1)) trails[count++] = (Trail){.at = at - 1};
    while (count)
        for (Trail trail = trails[--count]; trail.distance < rule->reach; trail.at--) {
            if (++steps > MOST_STEPS) return rule->reach;
            for (uint32_t from = editor->facts[trail.at].first_branch; from != NOWHERE;
                 from = editor->facts[from].next_branch) {
                if (++steps > MOST_STEPS) return rule->reach;
                trails[count++] = (Trail){from, trail.distance, trail.has_passed_exec_write};
            }
            if (!instruction_is_note(&editor->code[trail.at])) {
                look_at(&first, editor, trail.at);
                unsigned needed = rule->needs(&first, &second, trail.has_passed_exec_write);
                if (needed > trail.distance) shortfall = MAX(shortfall, needed - trail.distance);
                trail.distance += rule->gives(&first);
                trail.has_passed_exec_write |=
                    !is_valu(&first) && instruction_writes_exec(first.instruction);
            }
            if (!trail.at || !editor_falls_through(editor, trail.at - 1)) break;
        }
    return shortfall;
}

static Instruction make_cure(Cure cure, unsigned missing, const Instruction *second) {
    Instruction made = {.line = second->line, .opcode = OP_s_waitcnt_depctr};
    made.src[0] =
        constant(DEPCTR_NONE & ~(cure == CURE_VALU_WAIT ? DEPCTR_VA_VDST : DEPCTR_SA_SDST));
    if (cure == CURE_NOP) {
        made.opcode = OP_s_nop;
        made.src[0] = constant(missing - 1);
    } else if (cure == CURE_MOVE) {
        made.opcode = OP_v_mov_b32;
        made.dst[0] = made.src[0] = vgpr(second->src[0].index, 1);
    }
    return made;
}

/* The distance that the instruction at `at` has lost since it was at `old_at`. */
static unsigned find_loss(const Editor *old, uint32_t old_at, const Editor *editor, uint32_t at,
                          const Rule *rule) {
    if (!target_in(editor->mode.target, rule->targets) ||
        (rule->wave_size && rule->wave_size != editor->mode.wave_size))
        return 0;
    unsigned shortfall = find_shortfall(editor, rule, at);
    if (!shortfall) return 0;
    unsigned before = find_shortfall(old, rule, old_at);
    return shortfall - MIN(shortfall, before);
}

/* The cure for a pinned instruction goes above the whole run that it belongs to. */
static void add_cure(Arena *arena, Instructions *code, size_t position, Instruction cure) {
    VEC_PUSH(arena, code, cure);
    for (size_t at = code->count - 1; at > position; at--) {
        cure.line = code->items[at - 1].line;
        code->items[at] = code->items[at - 1];
    }
    code->items[position] = cure;
}

static Instructions add_cures(Arena *arena, const Editor *old, const Editor *editor) {
    Instructions code = {0};
    VEC_RESERVE(arena, &code, editor->count + editor->count / 16);
    uint32_t old_at = 0;
    size_t run_start = 0;
    for (uint32_t at = 0; at < editor->count; at++) {
        const Instruction *instruction = &editor->code[at];
        bool is_in_run = editor->facts[at].is_pinned && instruction->opcode != OP_s_getpc_b64;
        if (!is_in_run || code.count - run_start > SEARCH_WINDOW) run_start = code.count;
        VEC_PUSH(arena, &code, *instruction);
        if (instruction_is_note(instruction)) continue;
        while (old->code[old_at].line < instruction->line ||
               instruction_is_note(&old->code[old_at]))
            old_at++;
        bool has_waited = false;
        for (const Rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
            unsigned loss = find_loss(old, old_at, editor, at, rule);
            if (!loss || (has_waited && rule->cure == CURE_VALU_WAIT)) continue;
            has_waited |= rule->cure == CURE_VALU_WAIT;
            size_t position = rule->cure != CURE_SALU_WAIT  ? code.count - 1
                              : editor->facts[at].is_pinned ? run_start
                                                            : code.count;
            add_cure(arena, &code, position, make_cure(rule->cure, loss, instruction));
        }
    }
    return code;
}

void mend_hazards(Compilation *compilation, Program *old) {
    if (!target_in(old->mode.target, GFX9 | GFX11)) return;
    Compilation now = *compilation;
    now.options = &(LowerOptions){0}; /* no remarks */
    Compilation before = now;
    before.program = old;
    Editor old_editor, editor;
    bool is_movable = editor_open(&old_editor, &before);
    if (editor_open(&editor, &now) && is_movable)
        compilation->program->code = add_cures(compilation->arena, &old_editor, &editor);
    editor_close(&old_editor);
    editor_close(&editor);
}

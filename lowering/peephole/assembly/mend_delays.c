/* An s_delay_alu names the instructions that it holds back, and those that they wait for, by
 * counting. Here the counts are turned into lines in the old code, and back in the new. */
#include "lowering/final/final.h"
#include "lowering/peephole/assembly/assembly.h"

/* Of a search for an instruction. */
enum { MOST_STEPS = 64 };

#define ABSENT SIZE_MAX

typedef struct {
    unsigned id, skip;
} Delay;

static bool is_plain_valu(const Instruction *instruction) {
    const OpcodeInfo *info = instruction_info(instruction);
    return format_is_valu(info->format) && info->timing != TIMING_TRANS;
}

/* The instruction that many after the first below the hint. */
static size_t find_held(const Instructions *code, size_t hint, unsigned skip) {
    for (size_t at = hint + 1; at < MIN(code->count, hint + MOST_STEPS); at++)
        if (!instruction_is_note(&code->items[at]) && !skip--) return at;
    return ABSENT;
}

static size_t find_producer(const Instructions *code, size_t held, unsigned distance) {
    for (size_t at = held; at-- && held - at < MOST_STEPS;)
        if (is_plain_valu(&code->items[at]) && !--distance) return at;
    return ABSENT;
}

/* A line can have gained a hint or a copy; its own instruction stays in the same unit. */
static bool is_same(const Instruction *a, const Instruction *b) {
    return a->line == b->line && instruction_is_note(a) == instruction_is_note(b) &&
           opcode_has(a->opcode, IS_HINT) == opcode_has(b->opcode, IS_HINT) &&
           is_plain_valu(a) == is_plain_valu(b);
}

/* fuse-cmpx moves a compare down to the line of the EXEC write. */
static bool has_become(const Instruction *old, const Instruction *now) {
    return is_same(old, now) ||
           (instruction_info(old)->format == FORMAT_VOPC && now->opcode == old->opcode + 1 &&
            opcode_has(now->opcode, WRITES_EXEC) && operand_equal(old->src[0], now->src[0]) &&
            operand_equal(old->src[1], now->src[1]));
}

/* Its id is DELAY_NONE if either of its instructions is gone. */
static Delay translate(const Instructions *old, size_t old_hint, const Instructions *code,
                       size_t hint, Delay delay) {
    size_t old_held = find_held(old, old_hint, delay.skip), held = ABSENT;
    if (old_held == ABSENT || delay.id == DELAY_NONE) return delay;
    for (delay.skip = 0;; delay.skip++) {
        held = delay.skip <= MOST_SKIPPED ? find_held(code, hint, delay.skip) : ABSENT;
        if (held == ABSENT) return (Delay){0};
        if (has_become(&old->items[old_held], &code->items[held])) break;
    }
    size_t old_producer = delay.id <= VALU_REACH ? find_producer(old, old_held, delay.id) : ABSENT;
    if (old_producer == ABSENT) return delay;
    for (delay.id = DELAY_VALU_DEP_1; delay.id <= VALU_REACH; delay.id++) {
        size_t producer = find_producer(code, held, delay.id);
        if (producer != ABSENT && is_same(&code->items[producer], &old->items[old_producer]))
            return delay;
    }
    return (Delay){0};
}

/* False if the hint has nothing left to say. */
static bool mend(const Instructions *old, size_t old_hint, Instructions *code, size_t hint) {
    uint64_t *bits = &code->items[hint].src[0].value;
    Delay first = {*bits & 15, 0}, second = {*bits >> 7 & 15, *bits >> 4 & 7};
    Delay new_first = translate(old, old_hint, code, hint, first);
    Delay new_second = translate(old, old_hint, code, hint, second);
    if (new_first.id == first.id && !new_first.skip && new_second.id == second.id &&
        new_second.skip == second.skip)
        return true;
    /* Only the second delay has a skip, so a first that needs one takes its place. */
    if (!new_second.id || (new_first.id && new_first.skip)) {
        new_second = new_first;
        new_first = (Delay){0};
    }
    if (!new_first.id && !new_second.skip) *bits = new_second.id;
    else *bits = new_first.id | new_second.skip << 4 | new_second.id << 7;
    return new_first.id || new_second.id;
}

void mend_delays(Compilation *compilation, const Program *old) {
    Instructions *code = &compilation->program->code;
    bool *is_dropped = NEW_ARRAY(compilation->scratch, bool, code->count + 1);
    size_t old_at = 0, kept = 0;
    for (size_t at = 0; at < code->count; at++) {
        if (code->items[at].opcode != OP_s_delay_alu) continue;
        while (!is_same(&old->code.items[old_at], &code->items[at])) old_at++;
        is_dropped[at] = !mend(&old->code, old_at, code, at);
    }
    for (size_t at = 0; at < code->count; at++)
        if (!is_dropped[at]) code->items[kept++] = code->items[at];
    code->count = kept;
}

/* Live ranges. Each unit is followed backwards from its reads to its writes, so the work is in
 * proportion to the ranges, and not to blocks times registers. */
#include "lowering/registers/allocator.h"

enum { MAX_LIVE_OUTS = 50000000 };

typedef struct {
    uint32_t first, end; /* instructions */
    Indices predecessors, live_out;
    uint32_t writes_mark, live_in_mark, live_out_mark; /* the unit being followed, plus one */
} Block;

/* A range within one block, before it has a value. */
typedef struct {
    uint32_t unit, start, end;
    uint32_t copy_of; /* a unit plus one, or 0 */
} Piece;

typedef struct {
    Allocation *allocation;
    const Program *program;
    VEC(Block) blocks;
    Indices *read_first_in, *written_in; /* blocks, by unit */
    uint32_t *open_end;                  /* by unit: where the range being walked back ends, or 0 */
    VEC(Piece) pieces;
    VEC(bool) is_shared;   /* by value: whether a copy has it too */
    size_t live_out_count; /* over all blocks */
} Liveness;

/* Where control, or for VGPRs a lane, may go other than onwards. */
static const Operand *edge_of(const Liveness *l, const Instruction *instruction,
                              bool *falls_through) {
    bool by_lane = l->allocation->file == OPERAND_VGPR;
    Opcode opcode = instruction->opcode;
    *falls_through =
        !opcode_has(opcode, NEVER_FALLS_THROUGH) && !(by_lane && opcode == OP_lanes_go);
    if (by_lane && (opcode == OP_lanes_go || opcode == OP_lanes_may_go))
        return &instruction->src[0];
    return by_lane && instruction->origin.role == ROLE_SKIP
               ? NULL
               : instruction_branch_target(instruction);
}

static void find_blocks(Liveness *l) {
    Arena *arena = l->allocation->arena;
    const Instructions *code = &l->program->code;
    uint32_t *block_of = NEW_ARRAY(arena, uint32_t, code->count);
    bool falls_through = false, has_ended = true;
    for (uint32_t i = 0; i < code->count; i++) {
        if (has_ended || code->items[i].opcode == OP_label) {
            VEC_PUSH(arena, &l->blocks, {.first = i});
            if (falls_through) VEC_PUSH(arena, &VEC_LAST(&l->blocks).predecessors, block_of[i - 1]);
        }
        VEC_LAST(&l->blocks).end = i + 1;
        block_of[i] = (uint32_t)l->blocks.count - 1;
        has_ended = edge_of(l, &code->items[i], &falls_through) || !falls_through;
    }
    for (uint32_t b = 0; b < l->blocks.count; b++) {
        const Operand *target =
            edge_of(l, &code->items[l->blocks.items[b].end - 1], &falls_through);
        if (target)
            VEC_PUSH(arena,
                     &l->blocks.items[block_of[l->program->symbols.items[target->index].position]]
                          .predecessors,
                     b);
    }
}

static void note_block(Arena *arena, Indices *blocks, uint32_t block) {
    if (!blocks->count || VEC_LAST(blocks) != block) VEC_PUSH(arena, blocks, block);
}

#define FOR_UNITS(unit, allocation, operands, count)                            \
    for (const Operand *each = (operands); each < (operands) + (count); each++) \
        for (uint32_t unit = each->index;                                       \
             allocation_tracks(allocation, *each) && unit < each->index + each->dwords; unit++)

static void find_reads_and_writes(Liveness *l) {
    Allocation *a = l->allocation;
    for (uint32_t b = 0; b < l->blocks.count; b++)
        for (uint32_t i = l->blocks.items[b].first; i < l->blocks.items[b].end; i++) {
            Effects effects;
            instruction_effects(&l->program->code.items[i], l->program->mode.wave_size, &effects);
            FOR_UNITS(unit, a, effects.reads, effects.read_count)
                if (!l->written_in[unit].count || VEC_LAST(&l->written_in[unit]) != b)
                    note_block(a->arena, &l->read_first_in[unit], b);
            FOR_UNITS(unit, a, effects.writes, effects.write_count)
                note_block(a->arena, &l->written_in[unit], b);
        }
}

static void follow_unit(Liveness *l, uint32_t unit, Indices *waiting) {
    Arena *arena = l->allocation->arena;
    Block *blocks = l->blocks.items;
    uint32_t mark = unit + 1;
    VEC_FOR(b, &l->written_in[unit]) blocks[*b].writes_mark = mark;
    VEC_FOR(b, &l->read_first_in[unit]) {
        blocks[*b].live_in_mark = mark;
        VEC_PUSH(arena, waiting, *b);
    }
    while (waiting->count) {
        const Block *reached = &blocks[waiting->items[--waiting->count]];
        VEC_FOR(b, &reached->predecessors) {
            Block *before = &blocks[*b];
            if (before->live_out_mark == mark) continue;
            before->live_out_mark = mark;
            VEC_PUSH(arena, &before->live_out, unit);
            l->live_out_count++;
            if (before->writes_mark == mark || before->live_in_mark == mark) continue;
            before->live_in_mark = mark;
            VEC_PUSH(arena, waiting, *b);
        }
    }
}

/* On gfx11 these must not write a register that they read. */
static bool writes_early(const Liveness *l, const Instruction *instruction) {
    return (instruction->opcode == OP_v_mad_u64_u32 || instruction->opcode == OP_v_mad_i64_i32) &&
           l->program->mode.target->generation == 11 && l->allocation->file == OPERAND_VGPR;
}

/* Fills l->pieces, latest first. */
static void walk_block_backwards(Liveness *l, Block *block) {
    Allocation *a = l->allocation;
    Indices *opened = &block->live_out;
    l->pieces.count = 0;
    VEC_FOR(unit, opened) l->open_end[*unit] = 2 * block->end;
    for (uint32_t i = block->end; i-- > block->first;) {
        const Instruction *instruction = &l->program->code.items[i];
        Operand source = instruction->src[0];
        bool copies = instruction->opcode == OP_copy && allocation_tracks(a, source);
        Effects effects;
        instruction_effects(instruction, l->program->mode.wave_size, &effects);
        FOR_UNITS(unit, a, effects.writes, effects.write_count) {
            uint32_t end = MAX(l->open_end[unit], 2 * i + 2);
            VEC_PUSH(a->arena, &l->pieces,
                     {unit, 2 * i + !writes_early(l, instruction), end,
                      copies ? source.index + (unit - each->index) + 1 : 0});
            l->open_end[unit] = 0;
        }
        FOR_UNITS(unit, a, effects.reads, effects.read_count) {
            if (l->open_end[unit]) continue;
            l->open_end[unit] = 2 * i + 1;
            VEC_PUSH(a->arena, opened, unit);
        }
    }
    VEC_FOR(unit, opened) {
        if (l->open_end[*unit])
            VEC_PUSH(a->arena, &l->pieces, {*unit, 2 * block->first, l->open_end[*unit], 0});
        l->open_end[*unit] = 0;
    }
}

/* A range runs on into the next block with its value, unless a copy shares that value and other
 * paths, on which the two may differ, join there. */
static void add_piece(Liveness *l, const Block *block, Piece piece) {
    Allocation *a = l->allocation;
    Ranges *ranges = &a->live[piece.unit];
    bool has_one_way_in = block->predecessors.count == 1 &&
                          &l->blocks.items[block->predecessors.items[0] + 1] == block;
    bool is_live_in =
        piece.start == 2 * block->first &&
        !(piece.end > piece.start + 1 && writes_early(l, &l->program->code.items[block->first]));
    if (is_live_in && ranges->count && VEC_LAST(ranges).end == piece.start &&
        (has_one_way_in || !l->is_shared.items[VEC_LAST(ranges).value])) {
        VEC_LAST(ranges).end = piece.end;
        return;
    }
    uint32_t value =
        piece.copy_of ? VEC_LAST(&a->live[piece.copy_of - 1]).value : (uint32_t)l->is_shared.count;
    if (piece.copy_of) l->is_shared.items[value] = true;
    else VEC_PUSH(a->arena, &l->is_shared, false);
    VEC_PUSH(a->arena, ranges, {piece.start, piece.end, value});
}

bool allocation_find_ranges(Allocation *a) {
    Liveness l = {
        .allocation = a,
        .program = a->compilation->program,
        .read_first_in = NEW_ARRAY(a->arena, Indices, a->unit_count),
        .written_in = NEW_ARRAY(a->arena, Indices, a->unit_count),
        .open_end = NEW_ARRAY(a->arena, uint32_t, a->unit_count),
    };
    a->live = NEW_ARRAY(a->arena, Ranges, a->unit_count);
    find_blocks(&l);
    find_reads_and_writes(&l);
    Indices waiting = {0};
    for (uint32_t unit = 0; unit < a->unit_count; unit++) {
        follow_unit(&l, unit, &waiting);
        if (l.live_out_count > MAX_LIVE_OUTS)
            return diag_error(
                a->compilation->diag, a->compilation->function->span,
                "this kernel's live values, summed over its blocks, are more than the limit of %d",
                MAX_LIVE_OUTS);
    }
    VEC_FOR(block, &l.blocks) {
        walk_block_backwards(&l, block);
        for (size_t i = l.pieces.count; i--;) add_piece(&l, block, l.pieces.items[i]);
    }
    return true;
}

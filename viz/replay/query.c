#include "viz/replay/query.h"

#include <stdlib.h>

#define FOR_STEPS_FROM_HERE(step, replay, direction)                                 \
    for (uint32_t step = (replay)->step + (direction); step < (replay)->steps.count; \
         step += (direction))

static bool went_back(const Replay *replay, uint32_t step) {
    return replay->steps.items[step].instruction <= replay->steps.items[step - 1].instruction;
}

/* Without a source, the assembly's lines stand in. Code from no line belongs to the one before. */
static bool starts_line(const Replay *replay, uint32_t step) {
    if (!replay->outline->source || !step) return true;
    uint32_t line = replay_line(replay, step);
    for (; line && step; step--) {
        if (went_back(replay, step)) return true;
        if (replay_line(replay, step - 1)) return replay_line(replay, step - 1) != line;
    }
    return line != 0;
}

uint32_t find_latest_line(const Replay *replay) {
    uint32_t step = replay->step;
    while (step && !replay_line(replay, step)) step--;
    return replay_line(replay, step);
}

uint32_t find_line_change(const Replay *replay, Direction direction) {
    FOR_STEPS_FROM_HERE(step, replay, direction)
    if (starts_line(replay, step)) return step;
    return NO_STEP;
}

uint32_t find_exec_change(const Replay *replay, Direction direction) {
    FOR_STEPS_FROM_HERE(step, replay, direction)
    if (replay_phase(replay, step)->exec != replay_exec_before(replay, step)) return step;
    return NO_STEP;
}

bool step_reaches(const Replay *replay, uint32_t step, Place place) {
    return place.in_source ? replay_line(replay, step) == place.line && starts_line(replay, step)
                           : replay_instruction(replay, step)->line == place.line;
}

uint32_t find_place(const Replay *replay, const Place *places, size_t count, Direction direction) {
    if (!count) return NO_STEP;
    FOR_STEPS_FROM_HERE(step, replay, direction)
    for (size_t i = 0; i < count; i++)
        if (step_reaches(replay, step, places[i])) return step;
    return NO_STEP;
}

uint32_t find_write(const Replay *replay, Operand registers, unsigned lane, Direction direction) {
    FOR_STEPS_FROM_HERE(step, replay, direction) {
        const Instruction *instruction = replay_instruction(replay, step);
        Effects effects;
        if (registers.kind == OPERAND_VGPR && !(replay_exec_before(replay, step) >> lane & 1) &&
            !opcode_has(instruction->opcode, IGNORES_EXEC))
            continue;
        instruction_effects(instruction, replay->dispatch.wave_size, &effects);
        if (effects_write(&effects, registers)) return step;
    }
    return NO_STEP;
}

static uint32_t find_phase(const Replay *replay, uint64_t lanes, bool on, bool all) {
    const Phase *end = replay->phases.items + replay->phases.count;
    for (const Phase *phase = replay_phase(replay, replay->step) + 1; phase < end; phase++) {
        uint64_t found = (on ? phase->exec : ~phase->exec) & lanes;
        /* Code that borrows the whole wave does not bring a lane back. */
        if (on)
            FOR_LANES(lane, found & (phase->planes[0] | phase->planes[1]))
                if (phase_state(phase, (unsigned)lane) == LANE_BORROWED) found &= ~(1ULL << lane);
        if (all ? found == lanes : found != 0)
            return phase->first_step < replay->steps.count ? phase->first_step : NO_STEP;
    }
    return NO_STEP;
}

uint32_t find_resumption(const Replay *replay, uint64_t lanes) {
    return find_phase(replay, lanes, true, false);
}

uint32_t find_stop(const Replay *replay, unsigned lane) {
    const Lanes *lanes = replay->now.lanes;
    if (lanes->exec >> lane & 1) return find_phase(replay, 1ULL << lane, false, true);
    return lanes->parked[lane].state == LANE_UNLAUNCHED ? NO_STEP : lanes->parked[lane].step;
}

/* The step after the current one at which the construct ends. */
static uint32_t find_end(const Replay *replay, const Construct *construct) {
    uint32_t last = VEC_LAST(&construct->instructions);
    Role role = replay->outline->program->code.items[last].origin.role;
    if (!string_starts_with(role_word(role), "end-")) return NO_STEP;
    FOR_STEPS_FROM_HERE(step, replay, FORWARD)
    if (replay->steps.items[step].instruction == last) return step;
    return NO_STEP;
}

uint32_t find_join(const Replay *replay, Direction direction) {
    Arena scratch = {0};
    MaskStack stack = mask_stack(&scratch, replay);
    uint32_t found = NO_STEP;
    for (size_t i = stack.count; i-- && found == NO_STEP;) {
        const MaskLevel *level = &stack.items[i];
        if (direction == FORWARD && level->construct) found = find_end(replay, level->construct);
        if (found != NO_STEP || !level->lanes) continue;
        if (direction == FORWARD) found = find_phase(replay, level->lanes, true, true);
        else
            FOR_LANES(lane, level->lanes) {
                uint32_t step = replay->now.lanes->parked[lane].step;
                if (step < replay->step) found = MIN(found, step);
            }
    }
    arena_free(&scratch);
    return found;
}

/* The branch that closes the innermost loop round an instruction, or 0. */
static size_t find_back_edge(const Program *program, size_t inside) {
    for (size_t i = inside; i < program->code.count; i++) {
        const Operand *label = instruction_branch_target(&program->code.items[i]);
        if (label && program->symbols.items[label->index].position < inside) return i;
    }
    return 0;
}

uint32_t find_iteration(const Replay *replay, uint32_t step) {
    const Program *program = replay->outline->program;
    const Construct *loop = outline_construct(replay->outline, replay_instruction(replay, step));
    if (!loop || !string_equal(loop->kind, "loop")) return 0;
    uint32_t iteration = 1, start = loop->instructions.items[0];
    size_t back_edge = find_back_edge(program, replay->steps.items[step].instruction);
    Role role = program->code.items[start].origin.role;
    if (!back_edge || (role != ROLE_LOOP && role != ROLE_BEGIN)) return 0;
    while (step-- && replay->steps.items[step].instruction != start)
        iteration += replay->steps.items[step].instruction == back_edge;
    return iteration;
}

static bool try_holder(const Wave *wave, Operand candidate, MaskLevel *level) {
    if (candidate.kind != OPERAND_SGPR || candidate.dwords != wave->size / 32 ||
        candidate.index == REG_EXEC || candidate.index == REG_NULL ||
        wave->sgpr[candidate.index] == JUNK || level->lanes & ~wave_mask(wave, candidate.index))
        return false;
    level->holder = candidate;
    return true;
}

static bool try_sources(const Wave *wave, const Instruction *instruction, MaskLevel *level) {
    return try_holder(wave, instruction->src[0], level) ||
           try_holder(wave, instruction->src[1], level);
}

/* A register is named only if it has the bits of all the level's lanes. */
static void find_holder(const Replay *replay, MaskLevel *level) {
    const Wave *wave = replay->now.wave;
    const Instruction *code = replay->outline->program->code.items;
    uint32_t here = replay->steps.items[replay->step].instruction;
    const Indices *own = level->construct ? &level->construct->instructions : &(Indices){0};
    for (size_t i = own->count; i--;) {
        const Instruction *writer = &code[own->items[i]];
        bool is_temporary = writer->opcode == OP_s_and_b32 || writer->opcode == OP_s_and_b64;
        if (own->items[i] <= here && !is_temporary && try_holder(wave, writer->dst[0], level))
            return;
    }
    if (!level->lanes) return;
    uint32_t resumption = find_resumption(replay, level->lanes);
    if (resumption == NO_STEP) return;
    if (!try_sources(wave, replay_instruction(replay, resumption), level) &&
        !try_holder(wave, level->cause->dst[0], level))
        try_sources(wave, level->cause, level);
}

/* Lanes that are gone for good come first, then constructs by where they end, then the rest. */
static uint64_t order_of(const Construct *construct, Parking parking) {
    if (construct) return (1ULL << 33) - VEC_LAST(&construct->instructions);
    bool is_gone = parking.state == LANE_RETURNED || parking.state == LANE_KILLED;
    return is_gone ? 0 : (1ULL << 34) + parking.step;
}

static void add_lane(Arena *arena, const Replay *replay, MaskStack *stack, unsigned lane) {
    Parking parking = replay->now.lanes->parked[lane];
    const Instruction *cause = &replay->outline->program->code.items[parking.instruction];
    const Construct *construct =
        parking.state == LANE_EDITED ? NULL : outline_construct(replay->outline, cause);
    uint64_t order = order_of(construct, parking);
    VEC_FOR(level, stack)
        if (level->construct == construct &&
            (construct || level->cause == cause || (!order && !level->order))) {
            level->lanes |= 1ULL << lane;
            level->cause = cause;
            level->order = MIN(level->order, order);
            return;
        }
    VEC_PUSH(arena, stack, {construct, cause, 1ULL << lane, .order = order});
}

static int compare_levels(const void *a, const void *b) {
    const MaskLevel *left = a, *right = b;
    return left->order != right->order
               ? (left->order > right->order) - (left->order < right->order)
               : (left->lanes > right->lanes) - (left->lanes < right->lanes);
}

MaskStack mask_stack(Arena *arena, const Replay *replay) {
    MaskStack stack = {0};
    const Lanes *lanes = replay->now.lanes;
    uint32_t here = replay->steps.items[replay->step].instruction;
    VEC_FOR(construct, &replay->outline->constructs)
        if (construct->instructions.items[0] <= here && here < VEC_LAST(&construct->instructions))
            VEC_PUSH(arena, &stack, {construct, .order = order_of(construct, (Parking){0})});
    FOR_LANES(lane, lanes->launched & (~lanes->exec | lanes->borrowed))
        add_lane(arena, replay, &stack, (unsigned)lane);
    if (stack.count) qsort(stack.items, stack.count, sizeof(MaskLevel), compare_levels);
    VEC_FOR(level, &stack) find_holder(replay, level);
    return stack;
}

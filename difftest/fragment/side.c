/* Running one version of a fragment on random registers. */
#include "difftest/fragment/side.h"

enum { MOST_EVENTS = 256 };

static uint64_t random_mask(Random *random) {
    switch (random_below(random, 6)) {
    case 0: return UINT64_MAX;
    case 1: return UINT64_C(1) << random_below(random, random_percent(random, 50) ? 32 : 64);
    case 2: return low_bits(1 + random_below(random, 64));
    default: return random_next(random);
    }
}

Stimulus stimulus_new(uint64_t seed, uint64_t number, unsigned wave_size) {
    Stimulus stimulus = {.seed = mix(seed, number)};
    Random random = {stimulus.seed};
    while (!stimulus.exec) stimulus.exec = random_mask(&random) & low_bits(wave_size);
    return stimulus;
}

/* Small numbers and whole masks make comparisons go both ways. */
enum { STYLE_COUNT = 8, STYLE_SMALL = 4, STYLE_SCRAMBLED = 5 };

static uint32_t scalar_input(Stimulus stimulus, Random *pair, Random *own, unsigned style,
                             unsigned wave_size, unsigned dword) {
    uint64_t masks[STYLE_COUNT] = {0, stimulus.exec, ~stimulus.exec,
                                   [STYLE_COUNT - 1] = UINT64_MAX};
    masks[STYLE_SMALL - 1] = stimulus.exec & random_next(pair);
    masks[STYLE_SMALL] = random_below(pair, 4);
    masks[STYLE_SCRAMBLED] = masks[STYLE_SCRAMBLED + 1] = random_mask(pair);
    if (style == STYLE_SMALL && wave_size == 32) return random_below(own, 4);
    return (uint32_t)(masks[style] >> (wave_size == 64 ? dword % 2 * 32 : 0)) ^
           (style == STYLE_SCRAMBLED ? (uint32_t)random_next(own) : 0);
}

static uint32_t vector_input(Random *own, unsigned style, uint32_t uniform, unsigned lane) {
    return style < 2                  ? uniform
           : style < STYLE_SCRAMBLED  ? random_below(own, 6) - 1
           : style == STYLE_SCRAMBLED ? lane
                                      : (uint32_t)random_next(own);
}

/* The values follow from `name`, and not from where the registers are. Both dwords of a pair have
 * one style. */
static void fill(Stimulus stimulus, Wave *wave, Operand registers, uint64_t name, uint64_t lanes) {
    for (unsigned dword = 0; dword < registers.dwords; dword++) {
        Random pair = {mix(stimulus.seed, mix(name, dword / 2))}, own = {mix(pair.state, dword)};
        unsigned style = random_below(&pair, STYLE_COUNT);
        uint32_t index = registers.index + dword, uniform = random_below(&own, 3);
        if (registers.kind == OPERAND_SGPR && index < wave->dispatch->sgpr_count)
            wave->sgpr[index] = index == REG_SCC
                                    ? style % 2
                                    : scalar_input(stimulus, &pair, &own, style, wave->size, dword);
        if (registers.kind != OPERAND_VGPR || index >= wave->dispatch->vgpr_count) continue;
        for (unsigned lane = 0; lane < wave->size; lane++) {
            uint32_t value = vector_input(&own, style, uniform, lane);
            if (lanes >> lane & 1) wave_vgpr(wave, index)[lane] = value;
        }
    }
}

static void give_inputs(Stimulus stimulus, const Side *side, Wave *wave) {
    fill(stimulus, wave, sgpr(0, REG_NULL), OPERAND_SGPR, UINT64_MAX);
    fill(stimulus, wave, sgpr(REG_SCC, 1), mix_name("$scc"), UINT64_MAX);
    for (uint32_t i = 0; i < VGPR_COUNT; i += 2)
        fill(stimulus, wave, vgpr(i, 2), mix(OPERAND_VGPR, i), UINT64_MAX);
    VEC_FOR(named, &side->mir->registers)
        fill(stimulus, wave, named->registers, mix_name(named->name), UINT64_MAX);
    wave_set_mask(wave, REG_EXEC, stimulus.exec);
}

bool side_prepare(Arena *arena, Side *side, Diag *diag) {
    const Program *program = side->mir->program;
    side->runnable = *program;
    side->runnable.code.items =
        arena_copy(arena, program->code.items, sizeof(Instruction) * program->code.count);
    VEC_FOR(instruction, &side->runnable.code)
        if (instruction_info(instruction)->access) instruction->opcode = OP_s_nop;
    side->use_at = NEW_ARRAY(arena, const MirUse *, program->code.count + 1);
    side->block_at = NEW_ARRAY(arena, const MirBlock *, program->code.count + 1);
    VEC_FOR(use, &side->mir->uses) side->use_at[use->position] = use;
    VEC_FOR(block, &side->mir->blocks) {
        side->block_at[block->position] = block;
        *map_slot(arena, &side->blocks, &block->number, sizeof block->number) = block;
    }
    Launch *launch = NEW(arena, Launch);
    unsigned lanes = program->mode.wave_size;
    *launch = (Launch){.dimensions = 1,
                       .grid = {lanes, 1, 1},
                       .group = {lanes, 1, 1},
                       .max_steps = MOST_FRAGMENT_STEPS};
    /* A register that is live but that no instruction names needs room too. */
    VEC_PUSH(arena, &launch->registers, {.registers = vgpr(VGPR_COUNT - 1, 1)});
    VEC_FOR(named, &side->mir->registers)
        VEC_PUSH(arena, &launch->registers,
                 {.registers = operand_dword(named->registers, named->registers.dwords - 1U)});
    const Dispatch *dispatch =
        dispatch_load(arena, &side->runnable, program->kernels.items, launch, LANES_BEST, diag);
    side->group = dispatch ? group_new(arena, dispatch) : NULL;
    return side->group ||
           diag_error(diag, span_of_file(program->assembly), "there is no memory to run this");
}

/* What `S_NOP 0, implicit-def %0` defines is known by its turn, so it may be renamed. The first
 * operand wins, since the register allocator adds those that cover a whole tuple at the end. */
static void pass_use(Arena *arena, Side *side, Stimulus stimulus, const Instruction *instruction,
                     const MirUse *use) {
    Wave *wave = side->group->waves[0];
    uint64_t exec = wave_exec(wave);
    if (instruction->opcode == OP_s_endpgm || (exec && side->uses.count < MOST_EVENTS))
        VEC_PUSH(arena, &side->uses,
                 {instruction, exec, .use = use, .registers = run_keep_registers(arena, wave)});
    for (size_t i = use->defined.count; exec && i--;)
        fill(stimulus, wave, use->defined.items[i], mix(side->uses.count, i), exec);
}

bool side_run(Arena *arena, Side *side, const Side *other, Stimulus stimulus, Diag *diag) {
    const Program *program = side->mir->program;
    group_start(side->group, 0);
    Wave *wave = side->group->waves[0];
    give_inputs(stimulus, side, wave);
    side->path = side->uses = (Events){0};
    side->store_sum = 0;
    StepRecord record;
    for (size_t next = 0; wave->state == WAVE_RUNNING && wave_peek(wave, &record);) {
        size_t position = (size_t)(record.instruction - side->runnable.code.items);
        const Instruction *own = &program->code.items[position];
        for (; next < position; next++)
            if (side->block_at[next] && side_find_block(other, side->block_at[next]->number))
                VEC_PUSH(arena, &side->path,
                         {own, record.exec, .block = side->block_at[next]->number});
        if (side->use_at[position]) pass_use(arena, side, stimulus, own, side->use_at[position]);
        if (instruction_info(own)->access) side_access_memory(arena, side, stimulus.seed, own);
        wave_step(wave, &record);
        group_release_barrier(side->group);
        next = record.taken ? program->symbols.items[instruction_branch_target(own)->index].position
                            : position + 1;
    }
    /* Only an end that says what is live can be compared. */
    side->has_ended = wave->state == WAVE_ENDED && side->uses.count &&
                      VEC_LAST(&side->uses).instruction->opcode == OP_s_endpgm;
    if (side->has_ended || wave->state == WAVE_STEP_LIMIT) return true;
    const Instruction *last = wave_next_instruction(wave);
    return diag_error(diag, last ? program_span(program, last) : span_of_file(program->assembly),
                      "with random inputs, the wave stops here: %s",
                      wave->fault.problem ? wave->fault.problem : "it faults");
}

#include "difftest/bisect/fragments.h"

#include "base/random.h"

#include <inttypes.h>

enum { MOST_STEPS = 20000, MOST_EVENTS = 256 };

/* The wave enters a block, or reaches an instruction that shows what is live. */
typedef struct {
    const Instruction *instruction;
    uint64_t exec;
    uint32_t block;
    const MirUse *use;
    const Wave *registers;
} Event;

typedef VEC(Event) Events;

typedef struct {
    const MirProgram *mir;
    Group *group;
    Program runnable;      /* with s_nop for each memory access */
    const MirUse **use_at; /* by position in the code */
    const MirBlock **block_at;
    Map blocks; /* by number */
    /* Of one trial. */
    Events path, uses;
    uint64_t stores; /* a checksum, in which their order and width do not count */
    bool has_ended;
} Side;

typedef struct {
    Arena *arena;
    const FragmentRequest *request;
    Side sides[2];
    uint64_t seed, exec; /* of this trial */
    bool compares_paths;
    Text difference;
    const Instruction *place;
    uint64_t lanes;
    Strings compared;
} Trial;

static uint64_t mix(uint64_t a, uint64_t b) {
    return random_next(&(Random){random_next(&(Random){a}) ^ b});
}

static uint64_t random_mask(Random *random) {
    switch (random_below(random, 6)) {
    case 0: return UINT64_MAX;
    case 1: return UINT64_C(1) << random_below(random, random_percent(random, 50) ? 32 : 64);
    case 2: return low_bits(1 + random_below(random, 64));
    default: return random_next(random);
    }
}

/* Small numbers and whole masks make comparisons go both ways. Both dwords of a pair have one kind.
 */
static void fill(const Trial *trial, Wave *wave, OperandKind kind, uint32_t index, uint64_t name,
                 unsigned dword) {
    Random pair = {mix(trial->seed, mix(name, dword / 2))}, own = {mix(pair.state, dword)};
    unsigned style = random_below(&pair, 8);
    uint64_t masks[] = {0,
                        trial->exec,
                        ~trial->exec,
                        trial->exec & random_next(&pair),
                        random_below(&pair, 4),
                        random_mask(&pair),
                        random_mask(&pair),
                        UINT64_MAX};
    if (kind == OPERAND_SGPR && index < wave->dispatch->sgpr_count)
        wave->sgpr[index] =
            style == 4 && wave->size == 32
                ? random_below(&own, 4)
                : (uint32_t)(masks[style] >> (wave->size == 64 ? dword % 2 * 32 : 0)) ^
                      (style == 5 ? (uint32_t)random_next(&own) : 0);
    uint32_t uniform = random_below(&own, 3);
    for (unsigned lane = 0;
         kind == OPERAND_VGPR && index < wave->dispatch->vgpr_count && lane < wave->size; lane++)
        wave_vgpr(wave, index)[lane] = style < 2    ? uniform
                                       : style < 5  ? random_below(&own, 6) - 1
                                       : style == 5 ? lane
                                                    : (uint32_t)random_next(&own);
}

static void give_inputs(const Trial *trial, const Side *side, Wave *wave) {
    for (uint32_t i = 0; i < REG_NULL; i++) fill(trial, wave, OPERAND_SGPR, i, OPERAND_SGPR, i);
    for (uint32_t i = 0; i < VGPR_COUNT; i++) fill(trial, wave, OPERAND_VGPR, i, OPERAND_VGPR, i);
    VEC_FOR(named, &side->mir->registers) {
        uint64_t name = 0;
        for (const char *at = named->name; *at; at++) name = mix(name, (unsigned char)*at);
        for (unsigned i = 0; i < named->registers.dwords; i++)
            fill(trial, wave, named->registers.kind, named->registers.index + i, name, i);
    }
    wave->sgpr[REG_SCC] = mix(trial->seed, REG_SCC) & 1;
    wave_set_mask(wave, REG_EXEC, trial->exec);
}

/* Addresses are random too, so memory is an arbitrary function of the address. */
static void access_memory(const Trial *trial, Side *side, Wave *wave, const Instruction *access) {
    const OpcodeInfo *info = instruction_info(access);
    Operand data = info->access == ACCESS_LOAD ? access->dst[0] : access->src[SRC_DATA];
    uint64_t lanes = info->format == FORMAT_SMEM ? 1 : wave_exec(wave), addresses[MAX_WAVE_SIZE];
    FOR_LANES(lane, lanes)
        addresses[lane] = wave_read(wave, access->src[SRC_ADDRESS], (unsigned)lane) +
                          wave_read(wave, access->src[SRC_BASE], 0) +
                          wave_read(wave, access->src[SRC_EXTRA], 0) +
                          (uint64_t)access->modifiers.offset;
    FOR_LANES(lane, lanes)
        for (unsigned i = 0; i < data.dwords; i++) {
            uint32_t *value = data.kind == OPERAND_SGPR ? &wave->sgpr[data.index + i]
                                                        : &wave_vgpr(wave, data.index + i)[lane];
            uint64_t content = mix(trial->seed, addresses[lane] + 4 * i),
                     bits = low_bits(8 * MIN(info->bytes, 4));
            if (info->access == ACCESS_STORE) side->stores += mix(content + lane, *value & bits);
            else
                *value = (uint32_t)(content >> 63 ? content & 3
                                    : info->flags & SIGN_EXTENDS
                                        ? (uint64_t)sign_extend(content, 8 * info->bytes)
                                        : content & bits);
        }
}

static bool prepare(Arena *arena, Side *side, Diag *diag) {
    const Program *program = side->mir->program;
    side->runnable = *program;
    side->runnable.code.items =
        arena_copy(arena, program->code.items, sizeof(Instruction) * program->code.count);
    VEC_FOR(instruction, &side->runnable.code) {
        const OpcodeInfo *info = instruction_info(instruction);
        if (info->access == ACCESS_ATOMIC ||
            (info->access && info->flags & (TWO_ADDRESSES | LOW_HALF | HIGH_HALF)))
            return diag_error(diag, program_span(program, instruction),
                              "in a fragment, only plain loads and stores are supported");
        if (info->access) instruction->opcode = OP_s_nop;
    }
    side->use_at = NEW_ARRAY(arena, const MirUse *, program->code.count + 1);
    side->block_at = NEW_ARRAY(arena, const MirBlock *, program->code.count + 1);
    VEC_FOR(use, &side->mir->uses) side->use_at[use->position] = use;
    VEC_FOR(block, &side->mir->blocks) {
        side->block_at[block->position] = block;
        *map_slot(arena, &side->blocks, &block->number, sizeof block->number) = block;
    }
    Launch *launch = NEW(arena, Launch);
    unsigned lanes = program->mode.wave_size;
    *launch = (Launch){
        .dimensions = 1, .grid = {lanes, 1, 1}, .group = {lanes, 1, 1}, .max_steps = MOST_STEPS};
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

static const MirBlock *find_block(const Side *side, uint32_t number) {
    return map_get(&side->blocks, &number, sizeof number);
}

static bool run_side(Arena *arena, const Trial *trial, Side *side, Diag *diag) {
    const Program *program = side->mir->program;
    group_start(side->group, 0);
    Wave *wave = side->group->waves[0];
    give_inputs(trial, side, wave);
    side->path = side->uses = (Events){0};
    side->stores = 0;
    StepRecord record;
    for (size_t next = 0; wave->state == WAVE_RUNNING && wave_peek(wave, &record);) {
        size_t position = (size_t)(record.instruction - side->runnable.code.items);
        const Instruction *own = &program->code.items[position];
        for (; next < position; next++)
            if (side->block_at[next] &&
                find_block(&trial->sides[side == trial->sides], side->block_at[next]->number))
                VEC_PUSH(arena, &side->path,
                         {own, record.exec, .block = side->block_at[next]->number});
        if (side->use_at[position] &&
            (own->opcode == OP_s_endpgm || (record.exec && side->uses.count < MOST_EVENTS)))
            VEC_PUSH(arena, &side->uses,
                     {own, record.exec, .use = side->use_at[position],
                      .registers = run_keep_registers(arena, wave)});
        if (instruction_info(own)->access) access_memory(trial, side, wave, own);
        wave_step(wave, &record);
        group_release_barrier(side->group);
        next = record.taken ? program->symbols.items[instruction_branch_target(own)->index].position
                            : position + 1;
    }
    side->has_ended = wave->state == WAVE_ENDED;
    if (side->has_ended || wave->state == WAVE_STEP_LIMIT) return true;
    return diag_error(diag, program_span(program, wave_next_instruction(wave)),
                      "with random inputs, the wave stops here: %s",
                      wave->fault.problem ? wave->fault.problem : "it faults");
}

static bool has_successor(const MirBlock *block, uint32_t number) {
    VEC_FOR(successor, &block->successors)
        if (*successor == number) return true;
    return false;
}

/* Block numbers say nothing if the pass rebuilt the graph: if each version has an edge, between
 * blocks that both have, that the other lacks. */
static bool has_own_edge(const Side *side, const Side *other) {
    VEC_FOR(block, &side->mir->blocks)
        VEC_FOR(successor, &block->successors) {
            const MirBlock *twin = find_block(other, block->number);
            if (twin && find_block(other, *successor) && !has_successor(twin, *successor))
                return true;
        }
    return false;
}

PRINTF_LIKE(3) static bool differ(Trial *trial, const Instruction *place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_add(&trial->difference, arena_vprintf(trial->arena, format, arguments));
    va_end(arguments);
    trial->place = place;
    return false;
}

/* A block that one of them runs with no live lane may be skipped by the other. */
static bool paths_agree(Trial *trial) {
    const Side *a = &trial->sides[0], *b = &trial->sides[1];
    size_t i = 0, j = 0;
    while (i < a->path.count && j < b->path.count) {
        const Event *own = &a->path.items[i], *other = &b->path.items[j];
        if (own->block == other->block) i++, j++;
        else if (!own->exec && !(a->has_ended && i + 1 == a->path.count)) i++;
        else if (!other->exec && !(b->has_ended && j + 1 == b->path.count)) j++;
        else
            return differ(trial, own->instruction,
                          "the wave goes to bb.%u, but in the other to bb.%u", own->block,
                          other->block);
    }
    if (!a->has_ended || !b->has_ended || (i == a->path.count && j == b->path.count)) return true;
    const Event *extra = i < a->path.count ? &a->path.items[i] : &b->path.items[j];
    return differ(trial, VEC_LAST(&a->uses).instruction, "only %s goes on to bb.%u",
                  i < a->path.count ? "this version" : "the other", extra->block);
}

static bool values_agree(Trial *trial, const Event *own, const Event *other, MirRegister mine,
                         Operand theirs) {
    bool is_listed = false;
    VEC_FOR(name, &trial->compared) is_listed |= string_equal(*name, mine.name);
    if (!is_listed) VEC_PUSH(trial->arena, &trial->compared, mine.name);
    unsigned dwords = MIN(mine.registers.dwords, theirs.dwords);
    bool is_vector = mine.registers.kind == OPERAND_VGPR || theirs.kind == OPERAND_VGPR;
    if (own->registers->size == 32 &&
        (operand_is_sgpr(theirs, REG_VCC) || operand_is_sgpr(theirs, REG_EXEC)))
        dwords = 1;
    for (unsigned i = 0; i < dwords; i++)
        FOR_LANES(lane, is_vector ? own->exec : 1) {
            uint64_t have = wave_read(own->registers, operand_dword(mine.registers, i),
                                      (unsigned)lane),
                     want = wave_read(other->registers, operand_dword(theirs, i), (unsigned)lane);
            if (have == want) continue;
            if (is_vector) text_printf(&trial->difference, "lane %u of ", (unsigned)lane);
            if (dwords > 1) text_printf(&trial->difference, "dword %u of ", i);
            trial->lanes = is_vector ? UINT64_C(1) << lane : own->exec;
            return differ(trial, own->instruction,
                          "%s is 0x%" PRIx64 ", but in the other 0x%" PRIx64, mine.name, have,
                          want);
        }
    return true;
}

/* Registers are paired by name if both list the same ones, and else by their place in the list. */
static bool uses_agree(Trial *trial, const Event *own, const Event *other) {
    if (own->exec != other->exec) {
        trial->lanes = own->exec ^ other->exec;
        return differ(trial, own->instruction, "EXEC is 0x%" PRIx64 ", but in the other 0x%" PRIx64,
                      own->exec, other->exec);
    }
    for (size_t i = 0; i < own->use->registers.count; i++) {
        MirRegister mine = own->use->registers.items[i];
        const MirRegister *theirs = own->use->registers.count == other->use->registers.count
                                        ? &other->use->registers.items[i]
                                        : NULL;
        if (mine.registers.index < FIRST_VIRTUAL &&
            (!theirs || theirs->registers.index < FIRST_VIRTUAL))
            VEC_FOR(candidate, &other->use->registers)
                if (string_equal(candidate->name, mine.name)) theirs = candidate;
        if (theirs && !values_agree(trial, own, other, mine, theirs->registers)) return false;
    }
    return true;
}

static Operand find_register(const Side *side, const char *name) {
    VEC_FOR(named, &side->mir->registers)
        if (string_equal(named->name, name)) return named->registers;
    return mir_physical_register(name + (*name == '$'));
}

static bool ends_agree(Trial *trial) {
    const Side *a = &trial->sides[0], *b = &trial->sides[1];
    const Event *own = &VEC_LAST(&a->uses), *other = &VEC_LAST(&b->uses);
    if (a->stores != b->stores) return differ(trial, own->instruction, "the stores differ");
    VEC_FOR(name, &trial->request->live)
        if (!values_agree(trial, own, other, (MirRegister){*name, find_register(a, *name)},
                          find_register(b, *name)))
            return false;
    if (own->instruction != &VEC_LAST(&a->mir->program->code) ||
        other->instruction != &VEC_LAST(&b->mir->program->code))
        return true;
    VEC_FOR(mine, &a->mir->results)
        VEC_FOR(theirs, &b->mir->results)
            if (string_equal(mine->name, theirs->name) &&
                !values_agree(trial, own, other, *mine, theirs->registers))
                return false;
    return true;
}

static bool sides_agree(Trial *trial) {
    const Side *a = &trial->sides[0], *b = &trial->sides[1];
    if (trial->compares_paths && !paths_agree(trial)) return false;
    if (a->has_ended != b->has_ended)
        return differ(trial,
                      a->has_ended ? VEC_LAST(&a->uses).instruction
                                   : wave_next_instruction(a->group->waves[0]),
                      "%s ends, and the other is still running after %d steps",
                      a->has_ended ? "this version" : "one version", MOST_STEPS);
    if (a->has_ended && a->uses.count != b->uses.count)
        return differ(trial, VEC_LAST(&a->uses).instruction,
                      "live lanes pass %zu of S_NOP, S_SLEEP and the like, but in the other %zu",
                      a->uses.count - 1, b->uses.count - 1);
    for (size_t i = 0; i < MIN(a->uses.count, b->uses.count); i++)
        if (!uses_agree(trial, &a->uses.items[i], &b->uses.items[i])) return false;
    return !a->has_ended || ends_agree(trial);
}

static const char *describe_compared(const Trial *trial, uint64_t endless) {
    Text text = {.arena = trial->arena};
    text_printf(&text, "%" PRIu64 " random inputs give the same %sEXEC", trial->request->trials,
                trial->compares_paths ? "branches, " : "");
    VEC_FOR(name, &trial->compared) text_printf(&text, ", %s", *name);
    if (endless) text_printf(&text, "; with %" PRIu64 " of them neither version ends", endless);
    return text_string(&text);
}

bool fragments_compare(Arena *arena, const FragmentRequest *request, RunResult *result,
                       const char **remark, Diag *diag) {
    Trial trial = {arena,
                   request,
                   {{.mir = request->first}, {.mir = request->second}},
                   .difference = {.arena = arena}};
    Side *sides = trial.sides;
    *result = (RunResult){0};
    if (!prepare(arena, &sides[0], diag) || !prepare(arena, &sides[1], diag)) return false;
    VEC_FOR(name, &request->live)
        if (!operand_is_register(find_register(&sides[0], *name)) ||
            !operand_is_register(find_register(&sides[1], *name)))
            return diag_error(diag, (Span){0}, "--live: '%s' is not a register of both versions",
                              *name);
    trial.compares_paths =
        !has_own_edge(&sides[0], &sides[1]) || !has_own_edge(&sides[1], &sides[0]);
    uint64_t endless = 0, all_lanes = low_bits(request->first->program->mode.wave_size);
    for (uint64_t number = 0; number < request->trials && !result->findings.count; number++) {
        Arena scratch = {0};
        Random random = {trial.seed = mix(request->seed, number)};
        do trial.lanes = trial.exec = random_mask(&random) & all_lanes;
        while (!trial.exec);
        bool has_run = run_side(&scratch, &trial, &sides[0], diag) &&
                       run_side(&scratch, &trial, &sides[1], diag);
        if (has_run && !sides_agree(&trial)) {
            text_printf(&trial.difference,
                        " (input %" PRIu64 ", which starts with EXEC 0x%" PRIx64 ")", number,
                        trial.exec);
            VEC_PUSH(arena, &result->findings,
                     {FINDING_MISMATCH, text_string(&trial.difference), trial.place,
                      .lanes = trial.lanes});
        }
        arena_free(&scratch);
        if (!has_run) return false;
        endless += !sides[0].has_ended;
        result->stats.waves++;
        result->stats.instructions += sides[0].group->waves[0]->steps;
    }
    *remark = describe_compared(&trial, endless);
    return true;
}

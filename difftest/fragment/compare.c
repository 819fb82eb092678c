/* What two versions of a fragment must agree on. */
#include "difftest/fragment/side.h"

#include <inttypes.h>

enum { MOST_NAMES_SHOWN = 12 };

typedef struct {
    Arena *arena;
    const FragmentRequest *request;
    Side sides[2];
    bool compares_paths, has_stored;
    Strings compared; /* the registers' names */
    /* The first difference. */
    Text difference;
    const Instruction *place;
    uint64_t lanes;
} Trial;

static bool has_successor(const MirBlock *block, uint32_t number) {
    VEC_FOR(successor, &block->successors)
        if (*successor == number) return true;
    return false;
}

/* An edge, between blocks that both have, that the other lacks. */
static bool has_own_edge(const Side *side, const Side *other) {
    VEC_FOR(block, &side->mir->blocks)
        VEC_FOR(successor, &block->successors) {
            const MirBlock *twin = side_find_block(other, block->number);
            if (twin && side_find_block(other, *successor) && !has_successor(twin, *successor))
                return true;
        }
    return false;
}

/* Block numbers say nothing if the pass rebuilt the graph, or removed blocks and closed the gaps.
 */
static bool numbers_correspond(const Side *after, const Side *before) {
    bool is_renumbered = after->mir->blocks.count < before->mir->blocks.count;
    VEC_FOR(block, &after->mir->blocks) is_renumbered &= block->number < after->mir->blocks.count;
    return !has_own_edge(after, before) || !(is_renumbered || has_own_edge(before, after));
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
        bool is_last_rejoin = own->instruction->opcode == OP_s_endpgm &&
                              !own->use->registers.count && !(own->exec & ~other->exec);
        return differ(trial, own->instruction,
                      "EXEC is 0x%" PRIx64 ", but in the other 0x%" PRIx64 "%s", own->exec,
                      other->exec,
                      is_last_rejoin ? "; that is harmless only if the wave really ends here" : "");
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
                      "%s ends, but %s is still running after %d steps",
                      a->has_ended ? "this version" : "the other",
                      a->has_ended ? "the other" : "this version", MOST_FRAGMENT_STEPS);
    if (a->has_ended && a->uses.count != b->uses.count)
        return differ(trial, VEC_LAST(&a->uses).instruction,
                      "live lanes pass %zu of S_NOP, S_SLEEP and the like, but in the other %zu",
                      a->uses.count - 1, b->uses.count - 1);
    for (size_t i = 0; i < MIN(a->uses.count, b->uses.count); i++)
        if (!uses_agree(trial, &a->uses.items[i], &b->uses.items[i])) return false;
    return !a->has_ended || ends_agree(trial);
}

/* The first store of `side` that `other` makes less often, or NULL. */
static const Store *unmatched_store(Arena *arena, const Side *side, const Side *other) {
    Map counts = {0};
    VEC_FOR(store, &other->stores) {
        int64_t count = map_get_index(&counts, &store->hash, sizeof store->hash);
        map_put_index(arena, &counts, &store->hash, sizeof store->hash,
                      (uint32_t)MAX(count, 0) + 1);
    }
    VEC_FOR(store, &side->stores) {
        int64_t count = map_get_index(&counts, &store->hash, sizeof store->hash);
        if (count <= 0) return store;
        map_put_index(arena, &counts, &store->hash, sizeof store->hash, (uint32_t)count - 1);
    }
    return NULL;
}

static bool run_sides(Arena *scratch, Trial *trial, Stimulus stimulus, Diag *diag) {
    Side *sides = trial->sides;
    return side_run(scratch, &sides[0], &sides[1], stimulus, diag) &&
           side_run(scratch, &sides[1], &sides[0], stimulus, diag);
}

/* Only a checksum is kept until it differs. Then both run again, to list their stores. */
static bool stores_agree(Arena *scratch, Trial *trial, Stimulus stimulus) {
    Side *a = &trial->sides[0], *b = &trial->sides[1];
    trial->has_stored |= a->has_ended && a->store_sum;
    if (!a->has_ended || a->store_sum == b->store_sum) return true;
    a->lists_stores = b->lists_stores = true;
    run_sides(scratch, trial, stimulus, &(Diag){.arena = scratch});
    const Store *own = unmatched_store(scratch, a, b), *other = unmatched_store(scratch, b, a);
    const Store *shown = own ? own : other;
    trial->lanes = UINT64_C(1) << shown->lane;
    text_printf(&trial->difference, "in %s, lane %u stores 0x%x at 0x%" PRIx64,
                own ? "this version" : "the other", shown->lane, shown->value, shown->address);
    if (!own)
        return differ(trial, VEC_LAST(&a->uses).instruction, ", at line %u, but here it does not",
                      other->instruction->line);
    if (!other || other->lane != own->lane)
        return differ(trial, own->instruction, ", but in the other it does not");
    return differ(trial, own->instruction, ", but in the other 0x%x at 0x%" PRIx64 ", at line %u",
                  other->value, other->address, other->instruction->line);
}

static const char *describe_compared(const Trial *trial, uint64_t endless) {
    Text text = {.arena = trial->arena};
    size_t names = trial->compared.count;
    text_printf(&text, "%" PRIu64 " random inputs give the same %sEXEC%s", trial->request->trials,
                trial->compares_paths ? "branches, " : "", trial->has_stored ? ", stores" : "");
    for (size_t i = 0; i < MIN(names, MOST_NAMES_SHOWN); i++)
        text_printf(&text, ", %s", trial->compared.items[i]);
    if (names > MOST_NAMES_SHOWN) text_printf(&text, " and %zu more", names - MOST_NAMES_SHOWN);
    if (!names && !trial->has_stored) text_add(&text, "; no value is compared");
    if (endless) text_printf(&text, "; with %" PRIu64 " of them neither version ends", endless);
    return text_string(&text);
}

static bool check_live(const Trial *trial, Diag *diag) {
    VEC_FOR(name, &trial->request->live)
        for (const Side *side = trial->sides; side < trial->sides + 2; side++) {
            if (operand_is_register(find_register(side, *name))) continue;
            const Program *program = side->mir->program;
            diag_error(diag, span_of_file(program->assembly), "--live: '%s' has no register '%s'",
                       program->kernels.items[0].name, *name);
            return diag_help(diag,
                             "number it as llc prints it, and name one function with --kernel");
        }
    return true;
}

bool fragments_compare(Arena *arena, const FragmentRequest *request, RunResult *result,
                       const char **remark, Diag *diag) {
    Trial trial = {arena,
                   request,
                   {{.mir = request->first}, {.mir = request->second}},
                   .difference = {.arena = arena}};
    Side *sides = trial.sides;
    *result = (RunResult){0};
    if (!side_prepare(arena, &sides[0], diag) || !side_prepare(arena, &sides[1], diag) ||
        !check_live(&trial, diag))
        return false;
    trial.compares_paths = numbers_correspond(&sides[0], &sides[1]);
    uint64_t endless = 0;
    for (uint64_t number = 0; number < request->trials && !result->findings.count; number++) {
        Arena scratch = {0};
        Stimulus stimulus =
            stimulus_new(request->seed, number, request->first->program->mode.wave_size);
        trial.lanes = stimulus.exec;
        bool has_run = run_sides(&scratch, &trial, stimulus, diag);
        if (has_run && !(sides_agree(&trial) && stores_agree(&scratch, &trial, stimulus))) {
            text_printf(&trial.difference,
                        " (input %" PRIu64 ", which starts with EXEC 0x%" PRIx64 ")", number,
                        stimulus.exec);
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

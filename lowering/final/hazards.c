/* The dependencies that the hardware does not check, among the instructions that we emit.
 *
 * gfx9's are from the table of required wait states in AMD's Vega ISA manual. gfx11's are the
 * conditions for which LLVM's back end inserts s_waitcnt_depctr on gfx1100, taken a little wider.
 * The simulator does not model any of them. */
#include "lowering/machine.h"
#include "lowering/passes.h"

/* s_waitcnt_depctr's operands for va_vdst(0) and sa_sdst(0). */
enum { WAIT_FOR_VGPR_WRITES = 0x0fff, WAIT_FOR_SGPR_WRITES = 0xfffe };
enum { MOST_VISITED = 256, TRANS_WINDOW = 6, FORWARDING_WINDOW = 8 };

typedef struct {
    const Program *program;
    Indices *branches_to; /* by instruction */
    uint32_t *added; /* by instruction: the wait states, or the s_waitcnt_depctr, put before it */
    const Instruction *user;
    Effects effects; /* the user's */
    unsigned visited;
} Search;

typedef struct {
    unsigned distance;
    bool passed_exec_write;
} Path;

enum { KEEP_LOOKING = -1 };

/* Looks at one earlier instruction: KEEP_LOOKING, 0 if the path is safe, or how bad it is. */
typedef int (*Rule)(const Search *search, const Instruction *earlier, const Effects *effects,
                    Path *path);

static bool is_valu(const Instruction *instruction) {
    return format_is_valu(instruction_info(instruction)->format);
}

static bool feeds(const Search *search, const Effects *earlier, OperandKind file) {
    for (unsigned i = 0; i < earlier->write_count; i++)
        if (earlier->writes[i].kind == file && effects_read(&search->effects, earlier->writes[i]))
            return true;
    return false;
}

/* The worst that a rule finds on any path back from an instruction; `worst` if there are too many.
 */
static int look_back(Search *search, Rule rule, int worst, size_t from, Path path) {
    int found = 0;
    for (size_t i = from; i--;) {
        const Instruction *earlier = &search->program->code.items[i];
        VEC_FOR(branch, &search->branches_to[i]) {
            int there = ++search->visited > MOST_VISITED
                            ? worst
                            : look_back(search, rule, worst, *branch + 1, path);
            found = MAX(found, there);
        }
        if (instruction_is_note(earlier)) continue;
        if (opcode_has(earlier->opcode, NEVER_FALLS_THROUGH) && i + 1 != from) break;
        Effects effects;
        instruction_effects(earlier, search->program->mode.wave_size, &effects);
        int verdict =
            ++search->visited > MOST_VISITED ? worst : rule(search, earlier, &effects, &path);
        if (verdict != KEEP_LOOKING) return MAX(found, verdict);
        if (search->program->mode.target->generation < 10) path.distance += search->added[i];
        else if (search->added[i] && worst == WAIT_FOR_VGPR_WRITES) break;
    }
    return found;
}

static int gfx9_wait_states(const Search *search, const Instruction *earlier,
                            const Effects *effects, Path *path) {
    const Instruction *user = search->user;
    unsigned needed = 0;
    if (is_valu(earlier)) {
        bool selects_lane = user->opcode == OP_v_readlane_b32 || user->opcode == OP_v_writelane_b32;
        if (user->form == FORM_DPP && feeds(search, effects, OPERAND_VGPR)) needed = 2;
        if (selects_lane && effects_write(effects, user->src[1])) needed = 4;
        if (opcode_has(user->opcode, READS_VCC) && is_valu(user) &&
            effects_write(effects, sgpr(REG_VCC, 2)))
            needed = 4;
        if (user->form == FORM_DPP && instruction_writes_exec(earlier)) needed = 5;
        if (instruction_info(user)->timing == TIMING_VMEM && feeds(search, effects, OPERAND_SGPR))
            needed = 5;
    }
    if (needed > path->distance) return (int)(needed - path->distance);
    return ++path->distance >= 5 ? 0 : KEEP_LOOKING;
}

/* A transcendental's result is not forwarded in time; nor, in wave64, is a VGPR that was written
 * just before the scalar unit changed EXEC. Vector memory instructions drain the pipeline. */
static int gfx11_vgpr_hazard(const Search *search, const Instruction *earlier,
                             const Effects *effects, Path *path) {
    const OpcodeInfo *info = instruction_info(earlier);
    if (info->timing == TIMING_VMEM || info->timing == TIMING_LDS) return 0;
    if (!is_valu(earlier)) {
        path->passed_exec_write |= instruction_writes_exec(earlier) && path->distance &&
                                   search->program->mode.wave_size == 64;
        return KEEP_LOOKING;
    }
    bool is_late =
        path->passed_exec_write || (info->timing == TIMING_TRANS && path->distance < TRANS_WINDOW);
    if (is_late && feeds(search, effects, OPERAND_VGPR)) return WAIT_FOR_VGPR_WRITES;
    return ++path->distance >= FORWARDING_WINDOW ? 0 : KEEP_LOOKING;
}

/* In wave64, the scalar unit overwrites a mask that a VALU has read, with no VALU reading any other
 * SGPR in between. */
static int gfx11_mask_hazard(const Search *search, const Instruction *earlier,
                             const Effects *effects, Path *path) {
    (void)path;
    if (!is_valu(earlier)) return KEEP_LOOKING;
    Operand mask = instruction_info(earlier)->src[2] == TYPE_MASK ? earlier->src[2]
                   : opcode_has(earlier->opcode, READS_VCC)       ? sgpr(REG_VCC, 2)
                                                                  : NO_OPERAND;
    if (operand_overlaps(mask, search->user->dst[0])) return WAIT_FOR_SGPR_WRITES;
    for (unsigned i = 0; i < effects->read_count; i++)
        if (effects->reads[i].kind == OPERAND_SGPR && effects->reads[i].index != REG_EXEC) return 0;
    return KEEP_LOOKING;
}

static int check(Search *search, size_t index, Rule rule, int worst) {
    search->visited = 0;
    search->user = &search->program->code.items[index];
    instruction_effects(search->user, search->program->mode.wave_size, &search->effects);
    return look_back(search, rule, worst, index, (Path){0});
}

static void emit_guarded(Emitter *e, Search *search, size_t index) {
    const Instruction *instruction = &search->program->code.items[index];
    const OpcodeInfo *info = instruction_info(instruction);
    Mode mode = search->program->mode;
    e->origin = (Origin){.span = instruction->origin.span};
    if (mode.target->generation < 10 &&
        (info->timing == TIMING_VMEM || instruction->form == FORM_DPP ||
         (is_valu(instruction) && info->flags & (READS_VCC | CROSSES_LANES)))) {
        search->added[index] = (uint32_t)check(search, index, gfx9_wait_states, 5);
        if (search->added[index])
            emit(e, OP_s_nop, NO_OPERAND, constant(search->added[index] - 1), NO_OPERAND);
    } else if (mode.target->generation == 11 && is_valu(instruction)) {
        search->added[index] =
            (uint32_t)check(search, index, gfx11_vgpr_hazard, WAIT_FOR_VGPR_WRITES);
        if (search->added[index])
            emit(e, OP_s_waitcnt_depctr, NO_OPERAND, constant(WAIT_FOR_VGPR_WRITES), NO_OPERAND);
    }
    emit_instruction(e, instruction);
    /* The three instructions of a pc-relative address must stay together, so only the last waits.
     */
    bool continues_address = instruction->opcode == OP_s_getpc_b64 ||
                             instruction->src[1].relocation == RELOCATION_REL32_LO;
    bool writes_sgpr = format_is_salu(info->format) && instruction->dst[0].kind == OPERAND_SGPR &&
                       instruction->dst[0].index < REG_TTMP;
    if (mode.target->generation == 11 && mode.wave_size == 64 && writes_sgpr &&
        !continues_address && check(search, index, gfx11_mask_hazard, WAIT_FOR_SGPR_WRITES))
        emit(e, OP_s_waitcnt_depctr, NO_OPERAND, constant(WAIT_FOR_SGPR_WRITES), NO_OPERAND);
}

static void avoid_hazards(Compilation *c) {
    const Program *program = c->program;
    if (program->mode.target->generation == 10)
        return; /* gfx10.3 has none that our code can meet */
    Search search = {.program = program,
                     .branches_to = NEW_ARRAY(c->scratch, Indices, program->code.count),
                     .added = NEW_ARRAY(c->scratch, uint32_t, program->code.count)};
    for (uint32_t i = 0; i < program->code.count; i++) {
        const Operand *target = instruction_branch_target(&program->code.items[i]);
        if (target)
            VEC_PUSH(c->scratch,
                     &search.branches_to[program->symbols.items[target->index].position], i);
    }
    Emitter e = emitter_start(c);
    for (size_t i = 0; i < program->code.count; i++) emit_guarded(&e, &search, i);
    emitter_finish(&e);
}

const Pass hazards_pass = {"hazards", avoid_hazards, PASS_REQUIRED,
                           "add the wait states that the target requires"};

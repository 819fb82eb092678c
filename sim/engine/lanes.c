/* The portable VALU handler. It takes every encoding and mode, one plain step after another. */
#include "sim/engine/lanes.h"

#define DEFAULT_NAN_F32 UINT32_C(0xffc00000)
#define QUIET_BIT_F32 UINT32_C(0x00400000)
#define SIGN_BIT UINT32_C(0x80000000)

// clang-format off
static const LaneLoop loops[OPCODE_COUNT] = {
#define VALU(name, ...) [OP_##name] = loop_##name,
#define VALU_CARRY VALU
#include "isa/opcodes/valu.def"
};
// clang-format on

/* A whole wave's sources, fetched before any result is written. */
typedef struct {
    uint32_t words[3][2][MAX_WAVE_SIZE];
} Sources;

void lanes_fetch(const Wave *wave, const Decoded *op, unsigned source, unsigned dword,
                 unsigned first_lane, uint32_t *lanes) {
    const DecodedSource *from = &op->src[source];
    const Operand *operand = &op->instruction->src[source];
    OperandType type = instruction_info(op->instruction)->src[source];
    uint64_t scalar = from->is_vector ? 0 : scalar_64(wave, from);
    if (from->is_vector)
        memcpy(lanes, wave->vgpr + from->index + (size_t)dword * wave->size + first_lane,
               sizeof(uint32_t) * PASS_LANES);
    else if (type == TYPE_MASK)
        for (unsigned i = 0; i < PASS_LANES; i++) lanes[i] = scalar >> (first_lane + i) & 1;
    else
        for (unsigned i = 0; i < PASS_LANES; i++) lanes[i] = (uint32_t)(scalar >> 32 * dword);
    if (from->kind != SOURCE_MODIFIED || 32 * (dword + 1) < type_bits(type, wave->size)) return;
    uint32_t keep = operand->abs ? ~SIGN_BIT : UINT32_MAX, flip = operand->neg ? SIGN_BIT : 0;
    for (unsigned i = 0; i < PASS_LANES; i++) lanes[i] = (lanes[i] & keep) ^ flip;
}

void lanes_settle_nans(const Decoded *op, const LaneInputs *in, uint32_t *results) {
    const OpcodeInfo *info = instruction_info(op->instruction);
    for (unsigned i = 0; i < PASS_LANES; i++) {
        if (!isnan(float_from_bits(results[i]))) continue;
        results[i] = DEFAULT_NAN_F32;
        for (unsigned n = 3; n--;)
            if (info->src[n] == TYPE_F32 && isnan(float_from_bits(in->low[n][i])))
                results[i] = in->low[n][i] | QUIET_BIT_F32;
    }
}

static void flush_denormals(uint32_t *lanes, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        lanes[i] = float_bits(flush_f32(float_from_bits(lanes[i])));
}

/* The lane that a DPP control reads for `lane`, or -1 if there is none. */
static int dpp_source_lane(unsigned control, int lane) {
    int row = lane & ~15, shift = (int)(control & 15);
    if (control < DPP_ROW_SHL) return (lane & ~3) | (int)(control >> 2 * (lane & 3) & 3);
    if (control == DPP_ROW_BCAST15) return row - 1;
    if (control == DPP_ROW_BCAST31) return lane >= 32 ? 31 : -1;
    int from = control < DPP_ROW_SHR ? lane + shift : lane - shift;
    return (from & ~15) == row ? from : -1;
}

/* Moves the first source between lanes, and returns the lanes that still write. */
static uint64_t apply_dpp(const Wave *wave, const Modifiers *modifiers, uint32_t *lanes) {
    uint64_t exec = wave_exec(wave), writing = 0;
    uint32_t before[MAX_WAVE_SIZE];
    memcpy(before, lanes, sizeof before);
    FOR_LANES(lane, exec) {
        int from = dpp_source_lane(modifiers->dpp_control, (int)lane);
        bool is_valid = from >= 0 && exec >> from & 1;
        bool is_enabled =
            modifiers->row_mask >> (lane / 16) & modifiers->bank_mask >> (lane / 4 % 4) & 1;
        lanes[lane] = is_valid ? before[from] : 0;
        if (is_enabled && (is_valid || modifiers->bound_ctrl)) writing |= UINT64_C(1) << lane;
    }
    return writing;
}

static void fetch_sources(const Wave *wave, const Decoded *op, Sources *sources) {
    const OpcodeInfo *info = instruction_info(op->instruction);
    for (unsigned n = 0; n < 3 && info->src[n]; n++) {
        unsigned dwords =
            info->src[n] != TYPE_MASK && type_bits(info->src[n], wave->size) == 64 ? 2 : 1;
        for (unsigned dword = 0; dword < dwords; dword++)
            for (unsigned first = 0; first < wave->size; first += PASS_LANES)
                lanes_fetch(wave, op, n, dword, first, &sources->words[n][dword][first]);
        if (info->src[n] == TYPE_F32 && !(wave->mode >> MODE_DENORM_32_SHIFT & 1))
            flush_denormals(sources->words[n][0], wave->size);
    }
}

static void write_lanes(uint32_t *row, const uint32_t *results, uint32_t writing) {
    for (unsigned i = 0; i < PASS_LANES; i++) row[i] = writing >> i & 1 ? results[i] : row[i];
}

/* Returns the lanes' flags, for an instruction that has them. */
static uint32_t run_pass(Wave *wave, const Decoded *op, const Sources *sources, unsigned first_lane,
                         uint32_t writing) {
    const OpcodeInfo *info = instruction_info(op->instruction);
    LaneInputs in = {.vcc = (uint32_t)(wave_mask(wave, REG_VCC) >> first_lane),
                     .first_lane = first_lane};
    for (unsigned n = 0; n < 3; n++) {
        in.low[n] = &sources->words[n][0][first_lane];
        in.high[n] = &sources->words[n][1][first_lane];
    }
    LaneResults out;
    loops[op->instruction->opcode](&out, &in);
    if (info->dst[0] == TYPE_F32) {
        lanes_settle_nans(op, &in, out.low);
        if (!(wave->mode >> MODE_DENORM_32_SHIFT & 2)) flush_denormals(out.low, PASS_LANES);
    }
    if (info->dst[0] != TYPE_MASK) {
        write_lanes(wave->vgpr + op->dst[0] + first_lane, out.low, writing);
        if (type_bits(info->dst[0], wave->size) == 64)
            write_lanes(wave->vgpr + op->dst[0] + wave->size + first_lane, out.high, writing);
    }
    uint32_t flags = 0;
    if (info->dst[0] == TYPE_MASK || info->dst[1] == TYPE_MASK)
        for (unsigned i = 0; i < PASS_LANES; i++) flags |= out.flag[i] & 1U << i;
    return flags & writing;
}

static const Decoded *run_lanes(Wave *wave, const Decoded *op) {
    const Instruction *instruction = op->instruction;
    const OpcodeInfo *info = instruction_info(instruction);
    Sources sources;
    fetch_sources(wave, op, &sources);
    uint64_t writing = instruction->form == FORM_DPP
                           ? apply_dpp(wave, &instruction->modifiers, sources.words[0][0])
                           : wave_exec(wave);
    uint64_t mask = 0;
    for (unsigned first = 0; first < wave->size; first += PASS_LANES)
        mask |= (uint64_t)run_pass(wave, op, &sources, first, (uint32_t)(writing >> first))
                << first;
    for (unsigned i = 0; i < MAX_DESTINATIONS; i++)
        if (info->dst[i] == TYPE_MASK) wave_set_mask(wave, op->dst[i], mask);
    if (info->flags & WRITES_EXEC) wave_set_mask(wave, REG_EXEC, mask);
    return op + 1;
}

Handler engine_lanes_handler(Opcode opcode) {
    return loops[opcode] ? run_lanes : NULL;
}

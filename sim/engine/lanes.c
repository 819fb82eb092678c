/* The portable VALU handler. It takes every encoding and mode, one plain step after another:
 * fetch and select the sources, run the row, finish the result, and merge it into its register. */
#include "sim/engine/lanes.h"
#include "isa/encoding.h"

#include <fenv.h>

// clang-format off
#define VALU COMMON_LOOP
#define VALU_CARRY COMMON_CARRY_LOOP
#include "isa/opcodes/valu/common.def"
#undef VALU
#undef VALU_CARRY

static const LaneLoop lane_loops[OPCODE_COUNT] = {
#define VALU(name, ...) [OP_##name] = loop_##name,
#define VALU_CARRY VALU
#include "isa/opcodes/valu/common.def"
};
// clang-format on

/* A float type, as the word of it that holds the sign and the exponent. */
typedef struct {
    uint32_t sign, exponent, quiet;
    unsigned bits, fraction_bits, mode_shift;
} FloatLayout;

static const FloatLayout layouts[] = {
    [TYPE_F16] = {0x8000, 0x7c00, 0x200, 16, 10, MODE_DENORM_16_64_SHIFT},
    [TYPE_F32] = {0x80000000, 0x7f800000, 0x400000, 32, 23, MODE_DENORM_32_SHIFT},
    [TYPE_F64] = {0x80000000, 0x7ff00000, 0x80000, 64, 52, MODE_DENORM_16_64_SHIFT},
};

/* A whole wave's values: the low dwords, then the high ones. */
typedef uint32_t Words[2][MAX_WAVE_SIZE];

typedef struct {
    Wave *wave;
    const Decoded *op;
    const OpcodeInfo *info;
    const Modifiers *modifiers;
    uint64_t writing; /* the lanes */
} Step;

/* What the row sees of an operand. */
static OperandType lane_type(OperandType type) {
    return type == TYPE_MIX ? TYPE_F32 : type_unpacked(type);
}

static double float_value(OperandType type, uint32_t low, uint32_t high) {
    return type == TYPE_F16   ? widen_half(low)
           : type == TYPE_F32 ? widen_float(float_from_bits(low))
                              : double_from_bits((uint64_t)high << 32 | low);
}

static void set_float(OperandType type, double value, uint32_t *low, uint32_t *high) {
    *low = type == TYPE_F16   ? half_bits(value)
           : type == TYPE_F32 ? float_bits((float)value)
                              : (uint32_t)double_bits(value);
    if (type == TYPE_F64) *high = (uint32_t)(double_bits(value) >> 32);
}

static void fetch_plain(const Wave *wave, const DecodedSource *from, OperandType type,
                        unsigned dword, unsigned first_lane, uint32_t *lanes) {
    uint64_t scalar = from->is_vector ? 0 : scalar_64(wave, from);
    if (from->is_vector)
        memcpy(lanes, wave->vgpr + from->index + (size_t)dword * wave->size + first_lane,
               sizeof(uint32_t) * PASS_LANES);
    else if (type == TYPE_MASK)
        for (unsigned i = 0; i < PASS_LANES; i++) lanes[i] = scalar >> (first_lane + i) & 1;
    else
        for (unsigned i = 0; i < PASS_LANES; i++) lanes[i] = (uint32_t)(scalar >> 32 * dword);
}

static void change_signs(uint32_t *lanes, unsigned count, uint32_t sign, bool abs, bool neg) {
    uint32_t keep = abs ? ~sign : UINT32_MAX, flip = neg ? sign : 0;
    for (unsigned i = 0; i < count; i++) lanes[i] = (lanes[i] & keep) ^ flip;
}

void lanes_settle_nans(const Decoded *op, const LaneInputs *in, LaneResults *out) {
    const OpcodeInfo *info = instruction_info(op->instruction);
    OperandType type = type_unpacked(info->dst[0]);
    FloatLayout layout = layouts[type];
    uint32_t *tops = type == TYPE_F64 ? out->high : out->low;
    for (unsigned i = 0; i < PASS_LANES; i++) {
        if ((tops[i] & layout.exponent) != layout.exponent ||
            !isnan(float_value(type, out->low[i], tops[i])))
            continue;
        uint64_t nan = UINT64_C(0xfff8) << 48;
        for (unsigned n = 3; n--;) {
            OperandType from = lane_type(info->src[n]);
            double source = type_is_float(from) ? float_value(from, in->low[n][i],
                                                              from == TYPE_F64 ? in->high[n][i] : 0)
                                                : 0;
            if (isnan(source)) nan = double_bits(source);
        }
        uint64_t fraction = (nan & low_bits(52)) >> (52 - layout.fraction_bits);
        out->low[i] = (uint32_t)fraction;
        tops[i] = (uint32_t)(type == TYPE_F64 ? fraction >> 32 : fraction) | layout.exponent |
                  layout.quiet | (nan >> 63 ? layout.sign : 0);
    }
}

static void flush_denormals(OperandType type, uint32_t *low, uint32_t *high, unsigned count) {
    FloatLayout layout = layouts[type];
    uint32_t *tops = type == TYPE_F64 ? high : low;
    for (unsigned i = 0; type == TYPE_F64 && i < count; i++)
        low[i] = tops[i] & layout.exponent ? low[i] : 0;
    for (unsigned i = 0; i < count; i++)
        tops[i] &= tops[i] & layout.exponent ? UINT32_MAX : layout.sign;
}

/* Brings the part of source n that the row wants down to bit 0. */
static void select_part(const Step *step, unsigned n, bool is_high_pass, uint32_t *lanes) {
    const Instruction *instruction = step->op->instruction;
    const Modifiers *modifiers = step->modifiers;
    const Operand *operand = &instruction->src[n];
    OperandType type = step->info->src[n];
    unsigned count = step->wave->size, low = 16 * (modifiers->op_sel >> n & 1),
             high = 16 * (instruction_op_sel_hi(instruction) >> n & 1);
    uint32_t neg_lo = modifiers->neg_lo >> n & 1, neg_hi = modifiers->neg_hi >> n & 1;
    if (instruction->form == FORM_SDWA && n < 2) {
        Select select = modifiers->src_sel[n];
        for (unsigned i = 0; i < count; i++)
            lanes[i] = (uint32_t)field_of(lanes[i], select_offset(select), select_width(select),
                                          operand->sext);
    } else if (type == TYPE_MIX) {
        bool is_inline_float = operand->kind == OPERAND_CONSTANT && !operand->is_literal &&
                               encoding_inline_float(operand->value, 16);
        for (unsigned i = 0; i < count && (high || is_inline_float); i++)
            lanes[i] = float_bits(half_from_bits((uint16_t)(lanes[i] >> (high ? low : 0))));
    } else if (type_is_packed(type) || type == TYPE_HALVES) {
        for (unsigned i = 0; i < count; i++)
            lanes[i] = pack(lanes[i] >> low ^ neg_lo << 15, lanes[i] >> high ^ neg_hi << 15) >>
                       16 * is_high_pass;
    } else if (low) {
        for (unsigned i = 0; i < count; i++) lanes[i] >>= 16;
    } else if (neg_lo && type == TYPE_F32)
        change_signs(lanes, count, UINT32_C(1) << 31, false, true);
}

static void prepare_source(Step *step, unsigned n, bool is_high_pass, Words words) {
    const Wave *wave = step->wave;
    const Instruction *instruction = step->op->instruction;
    OperandType type = lane_type(step->info->src[n]);
    unsigned bits = type == TYPE_MASK ? 32 : type_bits(type, wave->size), top = bits == 64;
    for (unsigned dword = 0; dword <= top; dword++)
        for (unsigned first = 0; first < wave->size; first += PASS_LANES)
            fetch_plain(wave, &step->op->src[n], type, dword, first, &words[dword][first]);
    if (type == TYPE_MASK) return;
    if (n == 0 && instruction->form == FORM_DPP)
        step->writing = engine_apply_dpp(wave, step->modifiers, words[0]);
    select_part(step, n, is_high_pass, words[0]);
    if (step->op->src[n].kind == SOURCE_MODIFIED)
        change_signs(words[top], wave->size, UINT32_C(1) << (bits - 1) % 32,
                     instruction->src[n].abs, instruction->src[n].neg);
    if (!type_is_float(type) || step->info->flags & RAW_FLOATS) return;
    if (!(wave->mode >> layouts[type].mode_shift & 1))
        flush_denormals(type, words[0], words[1], wave->size);
    for (unsigned i = 0; !(wave->mode & MODE_IEEE) && i < wave->size; i++)
        if (isnan(float_value(type, words[0][i], words[top][i])))
            words[top][i] |= layouts[type].quiet;
}

static double clamp_float(const Wave *wave, double value) {
    return isnan(value) && !(wave->mode & MODE_DX10_CLAMP) ? value : value > 0 ? MIN(value, 1) : 0;
}

/* Hardware ignores the output modifier in IEEE mode, and where denormal results are kept. */
static void finish_floats(const Step *step, const LaneInputs *in, LaneResults *out) {
    static const double factors[] = {[OMOD_MUL_2] = 2, [OMOD_MUL_4] = 4, [OMOD_DIV_2] = 0.5};
    const Wave *wave = step->wave;
    OperandType type = type_unpacked(step->info->dst[0]);
    bool flushes = !(wave->mode >> layouts[type].mode_shift & 2);
    bool scales = step->modifiers->omod && flushes && !(wave->mode & MODE_IEEE);
    for (unsigned i = 0; (scales || step->modifiers->clamp) && i < PASS_LANES; i++) {
        double value = float_value(type, out->low[i], type == TYPE_F64 ? out->high[i] : 0);
        if (scales) value = value == 0 ? 0 : value * factors[step->modifiers->omod];
        set_float(type, step->modifiers->clamp ? clamp_float(wave, value) : value, &out->low[i],
                  &out->high[i]);
    }
    lanes_settle_nans(step->op, in, out);
    if (flushes) flush_denormals(type, out->low, out->high, PASS_LANES);
}

void lanes_compute(Opcode opcode, const LaneInputs *in, uint32_t live, LaneResults *out) {
    if (lane_loops[opcode]) lane_loops[opcode](out, in);
    else {
        *out = (LaneResults){0};
        FOR_LANES(i, live) lane_functions[opcode](out, in, (unsigned)i);
    }
}

static void run_row(const Step *step, const LaneInputs *in, LaneResults *out) {
    static const int host_rounding[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    Opcode opcode = step->op->instruction->opcode;
    OperandType type = step->info->dst[0];
    bool obeys_mode = (type == TYPE_F32 || type == TYPE_F64) &&
                      !(step->info->flags & ALWAYS_NEAREST) && step->info->timing != TIMING_TRANS;
    unsigned rounding = obeys_mode ? step->wave->mode >> (type == TYPE_F64 ? 2 : 0) & 3 : 0;
    if (rounding) fesetround(host_rounding[rounding]);
    lanes_compute(opcode, in, (uint32_t)(step->writing >> in->first_lane), out);
    if (rounding) fesetround(FE_TONEAREST);
    if (type_is_float(type_unpacked(type))) finish_floats(step, in, out);
    for (unsigned i = 0; type == TYPE_HALVES && step->modifiers->clamp && i < PASS_LANES; i++)
        out->low[i] = pack(half_bits(clamp_float(step->wave, widen_half(out->low[i]))),
                           half_bits(clamp_float(step->wave, widen_half(out->low[i] >> 16))));
}

/* `out` has an entry for each 32 lanes. */
static void compute(Step *step, bool is_high_pass, LaneResults *out) {
    const Wave *wave = step->wave;
    Words sources[3];
    for (unsigned n = 0; n < 3 && step->info->src[n]; n++)
        prepare_source(step, n, is_high_pass, sources[n]);
    for (unsigned first = 0; first < wave->size; first += PASS_LANES) {
        LaneInputs in = {.vcc = (uint32_t)(wave_mask(wave, REG_VCC) >> first),
                         .first_lane = first,
                         .clamp = step->modifiers->clamp,
                         .neg_lo = step->modifiers->neg_lo,
                         .half_rounding =
                             (wave->mode >> 2 & 3) |
                             (wave->mode & MODE_FP16_OVERFLOW ? ROUND_NEVER_TO_INFINITY : 0)};
        for (unsigned n = 0; n < 3; n++) {
            in.low[n] = &sources[n][0][first];
            in.high[n] = &sources[n][1][first];
        }
        run_row(step, &in, out++);
    }
}

/* On gfx9, the 16-bit instructions that gfx8 had too clear the other half. */
static bool clears_high_half(const Step *step) {
    return step->info->flags & CLEARS_HIGH ||
           (step->wave->dispatch->program->mode.target->generation == 9 &&
            step->info->format < FORMAT_VOP3 && !(step->info->flags & (C_IS_DST | ONE_FORM)));
}

/* Puts a result that is less than a dword in its place among the register's old bits. */
static void place_part(const Step *step, const uint32_t *old, uint32_t *results) {
    const Modifiers *modifiers = step->modifiers;
    Select select = modifiers->dst_sel;
    Unused unused = modifiers->dst_unused;
    if (step->op->instruction->form != FORM_SDWA) {
        if (!type_is_16_bit(step->info->dst[0])) return;
        select = modifiers->op_sel & OP_SEL_DST || step->info->flags & HIGH_HALF ? SELECT_WORD_1
                                                                                 : SELECT_WORD_0;
        unused = clears_high_half(step) ? UNUSED_PAD : UNUSED_PRESERVE;
    }
    unsigned offset = select_offset(select), width = select_width(select);
    uint32_t kept = unused == UNUSED_PRESERVE ? ~(uint32_t)(low_bits(width) << offset) : 0;
    for (unsigned i = 0; i < PASS_LANES; i++)
        results[i] = (uint32_t)field_of(results[i], 0, width, unused == UNUSED_SEXT) << offset |
                     (old[i] & kept);
}

static void write_lanes(uint32_t *row, const uint32_t *results, uint32_t writing) {
    for (unsigned i = 0; i < PASS_LANES; i++) row[i] = writing >> i & 1 ? results[i] : row[i];
}

const Decoded *engine_run_lanes(Wave *wave, const Decoded *op) {
    const OpcodeInfo *info = instruction_info(op->instruction);
    Step step = {wave, op, info, &op->instruction->modifiers, wave_exec(wave)};
    LaneResults results[2], high_halves[2];
    bool is_packed = type_is_packed(info->dst[0]),
         has_mask = info->dst[0] == TYPE_MASK || info->dst[1] == TYPE_MASK;
    compute(&step, false, results);
    if (is_packed) compute(&step, true, high_halves);
    uint64_t mask = 0;
    for (unsigned first = 0; first < wave->size; first += PASS_LANES) {
        LaneResults *out = &results[first / PASS_LANES];
        uint32_t writing = (uint32_t)(step.writing >> first), flags = 0;
        for (unsigned i = 0; has_mask && i < PASS_LANES; i++) flags |= out->flag[i] & 1U << i;
        mask |= (uint64_t)(flags & writing) << first;
        if (info->dst[0] == TYPE_MASK) continue;
        uint32_t *row = wave->vgpr + op->dst[0] + first;
        for (unsigned i = 0; is_packed && i < PASS_LANES; i++)
            out->low[i] = pack(out->low[i], high_halves[first / PASS_LANES].low[i]);
        place_part(&step, row, out->low);
        write_lanes(row, out->low, writing);
        if (type_bits(info->dst[0], wave->size) == 64)
            write_lanes(row + wave->size, out->high, writing);
    }
    if (has_mask) wave_set_mask(wave, op->dst[info->dst[0] != TYPE_MASK], mask);
    if (info->flags & WRITES_EXEC) wave_set_mask(wave, REG_EXEC, mask);
    return op + 1;
}

Handler engine_lanes_handler(Opcode opcode) {
    return lane_loops[opcode] || lane_functions[opcode] ? engine_run_lanes : NULL;
}

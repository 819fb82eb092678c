/* The rows of valu/rare.def, each as a function of one lane. */
#include "sim/engine/lanes.h"

// clang-format off
#define LANE_FUNCTION(name, a, b, c, flags, body) \
    static void lane_##name(LaneResults *restrict out, const LaneInputs *in, unsigned i) { \
        LANE_BODY(a, b, c, flags, body) \
    }
#define VALU(name, renames, format, targets, timing, flags, d, a, b, c, result) \
    LANE_FUNCTION(name, a, b, c, flags, WRITE_##d(result))
#define VALU_CARRY(name, renames, format, targets, timing, flags, d, a, b, c, result, carry) \
    LANE_FUNCTION(name, a, b, c, flags, WRITE_##d(result); WRITE_MASK(carry))
#include "isa/opcodes/valu/rare.def"
#undef VALU
#undef VALU_CARRY

const LaneFunction lane_functions[OPCODE_COUNT] = {
#define VALU(name, ...) [OP_##name] = lane_##name,
#define VALU_CARRY VALU
#include "isa/opcodes/valu/rare.def"
};
// clang-format on

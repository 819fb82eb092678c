/* The scalar ALU: one handler for each row of salu.def. */
#include "sim/engine/scalar.h"

// clang-format off
#define SAVEEXEC SALU
#define SALU(name, ...) \
    static const Decoded *run_##name(Wave *wave, const Decoded *op) { \
        scalar_##name(wave, op->dst[0], op->src[0], op->src[1]); \
        return op + 1; \
    }
#include "isa/opcodes/salu.def"
#undef SALU

static const Handler handlers[OPCODE_COUNT] = {
#define SALU(name, ...) [OP_##name] = run_##name,
#include "isa/opcodes/salu.def"
};
// clang-format on

Handler engine_scalar_handler(Opcode opcode) {
    return handlers[opcode];
}

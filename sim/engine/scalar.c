/* The scalar ALU: one handler for each row of salu.def. */
#include "sim/engine/alu/math.h"
#include "sim/engine/engine.h"

// clang-format off
typedef uint32_t ScalarNONE, ScalarU32, ScalarOLD32, ScalarIMM, ScalarSIMM;
typedef int32_t ScalarI32;
typedef uint64_t ScalarU64, ScalarOLD64;
typedef int64_t ScalarI64;

#define UNUSED __attribute__((unused))
#define SOURCE(type, i) \
    ((Scalar##type)(sizeof(Scalar##type) == 8 ? scalar_64(wave, &op->src[i]) : scalar_32(wave, &op->src[i])))
#define SCC_KEEP
#define SCC_READS
#define SCC_SETS wave->sgpr[REG_SCC] = scc
#define SCC_UPDATES SCC_SETS
#define SCC_NONZERO wave->sgpr[REG_SCC] = value != 0

#define SALU(name, renames, format, targets, scc_use, dst_type, a_type, b_type, result) \
    static const Decoded *run_##name(Wave *wave, const Decoded *op) { \
        UNUSED Scalar##a_type a = SOURCE(a_type, 0); \
        UNUSED Scalar##b_type b = SOURCE(b_type, 1); \
        UNUSED Scalar##dst_type d = (Scalar##dst_type)load_bytes(&wave->sgpr[op->dst[0]], sizeof d); \
        UNUSED uint32_t scc = wave->sgpr[REG_SCC]; \
        Scalar##dst_type value = (Scalar##dst_type)(result); \
        if (TYPE_##dst_type != TYPE_NONE) memcpy(&wave->sgpr[op->dst[0]], &value, sizeof value); \
        SCC_##scc_use; \
        return op + 1; \
    }
#define SAVEEXEC(name, renames, targets, type, dst_gets, result) \
    static const Decoded *run_##name(Wave *wave, const Decoded *op) { \
        Scalar##type a = SOURCE(type, 0); \
        Scalar##type b = (Scalar##type)load_bytes(&wave->sgpr[REG_EXEC], sizeof b); \
        UNUSED Scalar##type old_exec = b, new_exec = (result); \
        memcpy(&wave->sgpr[op->dst[0]], &dst_gets, sizeof b); \
        memcpy(&wave->sgpr[REG_EXEC], &new_exec, sizeof b); \
        wave->sgpr[REG_SCC] = new_exec != 0; \
        return op + 1; \
    }
#include "isa/opcodes/salu.def"
#undef SALU
#undef SAVEEXEC

static const Handler handlers[OPCODE_COUNT] = {
#define SALU(name, ...) [OP_##name] = run_##name,
#define SAVEEXEC SALU
#include "isa/opcodes/salu.def"
};
// clang-format on

Handler engine_scalar_handler(Opcode opcode) {
    return handlers[opcode];
}

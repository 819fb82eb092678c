/* Sets of scalar registers, SCC among them. */
#pragma once

#include "isa/instruction.h"

/* Bit n is register n. `null` holds nothing, so SCC takes its bit. */
typedef struct {
    uint64_t low, high;
} Scalars;

#define NO_SCALARS ((Scalars){0, 0})
#define ALL_SCALARS ((Scalars){UINT64_MAX, UINT64_MAX})
#define SCC_OPERAND sgpr(REG_SCC, 1)

/* Empty unless the operand is a scalar register. */
static inline Scalars scalars_of(Operand operand) {
    if (operand.kind != OPERAND_SGPR || operand.index == REG_NULL || operand.index > REG_SCC)
        return NO_SCALARS;
    uint32_t first = operand.index == REG_SCC ? REG_NULL : operand.index;
    uint64_t bits = (UINT64_C(1) << operand.dwords) - 1;
    if (first >= 64) return (Scalars){0, bits << (first - 64)};
    return (Scalars){bits << first, first ? bits >> (64 - first) : 0};
}
static inline Scalars scalars_union(Scalars a, Scalars b) {
    return (Scalars){a.low | b.low, a.high | b.high};
}
static inline Scalars scalars_minus(Scalars a, Scalars b) {
    return (Scalars){a.low & ~b.low, a.high & ~b.high};
}
static inline bool scalars_meet(Scalars a, Scalars b) {
    return (a.low & b.low) || (a.high & b.high);
}
static inline bool scalars_within(Scalars part, Scalars whole) {
    return !scalars_meet(scalars_minus(part, whole), ALL_SCALARS);
}
/* Whether any dword of the operand is in the set. */
static inline bool scalars_have(Scalars set, Operand operand) {
    return scalars_meet(set, scalars_of(operand));
}

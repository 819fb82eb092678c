/* What an atomic leaves in memory, and how threads take turns at them. */
#pragma once

#include "sim/engine/alu/math.h"
#include "sim/wave.h"

#include <sched.h>

static inline uint64_t atomic_result(const OpcodeInfo *info, uint64_t old, uint64_t data,
                                     uint64_t data2) {
#define SIGNED(value) sign_extend(value, 8U * info->bytes)
#define REAL(bits) (info->bytes == 4 ? float_from_bits((uint32_t)(bits)) : double_from_bits(bits))
#define BITS(real) (info->bytes == 4 ? float_bits((float)(real)) : double_bits(real))
#define ATOMIC_OP(name, result) \
    case ATOMIC_##name: return result;
    switch (info->atomic) {
#include "isa/opcodes/atomics.def"
    default: return old;
    }
}

/* One lock for a whole instruction costs far less than a locked operation for each lane. */
static inline void atomics_begin(const Wave *wave) {
    enum { SPINS_BEFORE_YIELDING = 2000 };
    atomic_bool *lock = wave->atomics_lock;
    while (lock && atomic_exchange_explicit(lock, true, memory_order_acquire))
        for (unsigned spins = 0; atomic_load_explicit(lock, memory_order_relaxed); spins++)
            if (spins >= SPINS_BEFORE_YIELDING) sched_yield();
}

static inline void atomics_end(const Wave *wave) {
    if (wave->atomics_lock) atomic_store_explicit(wave->atomics_lock, false, memory_order_release);
}

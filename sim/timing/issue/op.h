/* What the cycle model needs of an instruction, worked out once.
 *
 * A wave has an array of clocks, each holding the cycle of some event: a register becoming ready,
 * or the last VALU write of VCC. An instruction is lists of the clocks that it waits for and sets.
 */
#pragma once

#include "isa/instruction.h"
#include "sim/timing/cycles.h"
#include "sim/timing/machine.h"

typedef int64_t Cycle;

/* A cycle and why it is no sooner, packed so that MAX keeps the reason for the later one. */
typedef int64_t Bound;

static inline Bound bound(Cycle cycle, Cause cause) {
    return cycle * 8 + cause;
}
static inline Cycle bound_cycle(Bound packed) {
    return packed >> 3;
}
static inline Cause bound_cause(Bound packed) {
    return (Cause)(packed & 7);
}

/* Between units, hardware counts the writes under way and does not compare register numbers. So
 * one clock stands for all SGPRs. Those of single registers follow these. */
enum {
    CLOCK_NEVER_SET,
    CLOCK_NEVER_READ,
    CLOCK_VALU_FREE,
    CLOCK_TRANS_FREE,
    CLOCK_VALU_QUEUE, /* has room */
    CLOCK_SALU_QUEUE,
    CLOCK_MEMORY_QUEUE,
    CLOCK_COUNTERS,
    CLOCK_SCALAR_WRITES,
    CLOCK_LDS_FREE,
    CLOCK_VALU_RAN,
    CLOCK_VALU_WROTE_SGPR,
    CLOCK_VALU_WROTE_MASK, /* the same interlock, told apart for the report */
    CLOCK_VALU_WROTE_VCC,
    CLOCK_VALU_WROTE_EXEC,
    CLOCK_VALU_READ_SGPR,
    CLOCK_SALU_WROTE_SGPR,
    CLOCK_SALU_WROTE_VCC,
    CLOCK_SALU_WROTE_EXEC,
    CLOCK_LDS_READ_VGPRS,
    CLOCK_VMEM_READ_VGPRS,
    CLOCK_LEFT_SEQUENCER, /* the last instruction that went to a unit */
    FIXED_CLOCKS
};

/* A SIMD issues one instruction a cycle through each port. Every VALU instruction that is slower
 * than full rate needs both the transcendental unit and the VALU. */
typedef enum {
    PORT_VALU,
    PORT_TRANS,
    PORT_SCALAR,
    PORT_MEMORY,
    PORT_NONE, /* the sequencer handles it */
    PORT_COUNT
} Port;

typedef enum {
    KIND_VALU,
    KIND_SALU,
    KIND_BRANCH,
    KIND_MEMORY,
    KIND_CONTROL,
    KIND_DELAY, /* s_delay_alu */
    KIND_PAST_END,
} OpKind;

typedef enum { COUNTER_VM, COUNTER_VS, COUNTER_LGKM, COUNTER_COUNT } Counter;

/* How many passes of 32 lanes a VALU instruction must make, however few lanes are live. */
typedef enum { NEEDS_NO_PASS, NEEDS_ONE_PASS, NEEDS_EVERY_PASS } PassRule;

typedef struct {
    uint32_t clock;
    int32_t offset; /* a Bound to add to a clock waited for; cycles to add to one that is set */
} Link;

enum { NO_BANK = -1 };

/* Lists are padded to these lengths, since a loop of varying length costs the host more. */
enum { USUAL_WAITS = 8, USUAL_RESULTS = 3, USUAL_SIGNALS = 2 };

typedef struct {
    /* The waits, the operands, the results and the signals, one list after another.
     * An operand is waited for in the ALU's queue; its offset is its VGPR, or NO_BANK.
     * A signal is a result that is complete only after the last pass. */
    const Link *links;
    uint8_t wait_count, operand_count, result_count, signal_count;
    uint8_t kind, port;  /* OpKind, Port */
    uint8_t passes;      /* with all lanes live */
    uint8_t pass_rule;   /* PassRule */
    uint8_t counters;    /* a bit for each Counter that it adds to */
    uint8_t sent_dwords; /* cycles that a memory instruction spends reading VGPRs */
    bool is_trans, is_lds, writes_scalar, waits_for_counters;
    bool is_private;                 /* it touches nothing but its wave's registers and pc */
    uint8_t wait_for[COUNTER_COUNT]; /* NO_WAIT, or how many may stay outstanding */
    uint8_t lines_ahead;             /* what s_inst_prefetch asks for; else 0 */
    uint16_t immediate;              /* of s_delay_alu */
    int32_t cycles, latency;         /* of one pass */
    int32_t holds_wave;              /* from the start of s_setreg to the next issue; else 0 */
    const Instruction *instruction;
} TimedOp;

/* The registers that have clocks. */
typedef struct {
    const Machine *machine;
    Mode mode;
    uint32_t sgpr_count, vgpr_count;
} TimedTarget;

static inline uint32_t clock_count(const TimedTarget *target) {
    return FIXED_CLOCKS + target->sgpr_count + 2 * target->vgpr_count;
}

/* Widens the target's register counts to cover an instruction. All must be covered first. */
void timed_target_cover(TimedTarget *target, const Instruction *instruction);
TimedOp timed_op(Arena *arena, const TimedTarget *target, const Instruction *instruction);

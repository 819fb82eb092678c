/* One instruction, as the reader, the lowering, the printer and the simulator all see it. */
#pragma once

#include "isa/opcode.h"
#include "isa/role.h"

/* Scalar registers are numbered as the hardware encodes them, and SCC follows. */
enum {
    REG_FLAT_SCRATCH = 102, /* gfx9 only */
    REG_VCC = 106,
    REG_TTMP = 108,
    REG_M0 = 124,
    REG_NULL = 125,
    REG_EXEC = 126,
    REG_SCC = 128,
    VGPR_COUNT = 256,
    FIRST_VIRTUAL = 256, /* in either file, registers from here up have yet to be allocated */
};

typedef enum {
    OPERAND_NONE, /* absent, or `off` */
    OPERAND_SGPR,
    OPERAND_VGPR,
    OPERAND_CONSTANT,
    OPERAND_SYMBOL, /* a label, or a relocation against one */
} OperandKind;

typedef enum {
    RELOCATION_NONE,
    RELOCATION_REL32_LO,
    RELOCATION_REL32_HI,
} Relocation;

typedef struct {
    uint8_t kind;   /* OperandKind */
    uint8_t dwords; /* of a register range */
    bool neg : 1, abs : 1;
    uint8_t relocation; /* Relocation */
    uint32_t index;     /* the first register, or the symbol */
    uint64_t value;     /* a constant's bits as the instruction sees them, or a symbol's addend */
} Operand;

/* Which encoding of a VALU opcode. FORM_ANY leaves the choice to the assembler. */
typedef enum { FORM_ANY, FORM_E32, FORM_E64, FORM_DPP } Form;

/* DPP controls, as encoded. Below 0x100 is a quad_perm. */
enum { DPP_ROW_SHL = 0x100, DPP_ROW_SHR = 0x110, DPP_ROW_BCAST15 = 0x142, DPP_ROW_BCAST31 = 0x143 };

/* What follows the operands. */
typedef struct {
    int32_t offset;
    uint16_t dpp_control;
    uint8_t row_mask, bank_mask;
    uint8_t bound_ctrl;
    uint8_t glc, slc, dlc;
} Modifiers;

/* Where a memory instruction keeps its operands, whatever their order in the text. */
enum {
    SRC_ADDRESS, /* VGPRs */
    SRC_DATA,
    SRC_BASE,  /* SGPRs */
    SRC_EXTRA, /* a DS instruction's second data, or a scalar offset */
};

typedef struct {
    uint16_t opcode; /* Opcode */
    uint8_t form;    /* Form */
    uint32_t line;   /* of the assembly; 0 until it has been read or printed */
    Operand dst[MAX_DESTINATIONS], src[MAX_SOURCES];
    Modifiers modifiers;
    Origin origin;
} Instruction;

typedef VEC(Instruction) Instructions;

static inline Operand sgpr(uint32_t index, unsigned dwords) {
    return (Operand){.kind = OPERAND_SGPR, .dwords = (uint8_t)dwords, .index = index};
}
static inline Operand vgpr(uint32_t index, unsigned dwords) {
    return (Operand){.kind = OPERAND_VGPR, .dwords = (uint8_t)dwords, .index = index};
}
static inline Operand constant(uint64_t bits) {
    return (Operand){.kind = OPERAND_CONSTANT, .value = bits};
}
static inline Operand symbol_operand(uint32_t symbol) {
    return (Operand){.kind = OPERAND_SYMBOL, .index = symbol};
}
static inline bool operand_is_register(Operand operand) {
    return operand.kind == OPERAND_SGPR || operand.kind == OPERAND_VGPR;
}
static inline bool operand_is_sgpr(Operand operand, uint32_t index) {
    return operand.kind == OPERAND_SGPR && operand.index == index;
}
static inline bool operand_equal(Operand a, Operand b) {
    return a.kind == b.kind && a.index == b.index && a.dwords == b.dwords && a.value == b.value &&
           a.neg == b.neg && a.abs == b.abs && a.relocation == b.relocation;
}
static inline bool operand_overlaps(Operand a, Operand b) {
    return operand_is_register(a) && a.kind == b.kind && a.index < b.index + b.dwords &&
           b.index < a.index + a.dwords;
}
/* One dword of a register range or of a 64-bit constant. */
Operand operand_dword(Operand operand, unsigned which);

static inline const OpcodeInfo *instruction_info(const Instruction *instruction) {
    return opcode_info(instruction->opcode);
}
/* A label or an annotation, which takes no room and never runs. */
static inline bool instruction_is_note(const Instruction *instruction) {
    return instruction_info(instruction)->format == FORMAT_NOTE;
}
/* A vector instruction, whose work EXEC shares out. Utilization is measured over these. */
static inline bool instruction_uses_lanes(const Instruction *instruction) {
    return format_is_vector(instruction_info(instruction)->format) &&
           !opcode_has(instruction->opcode, IS_HINT);
}
/* The label that a branch names, or NULL. */
const Operand *instruction_branch_target(const Instruction *instruction);

/* The registers that an instruction reads and writes, named or not. */
typedef struct {
    Operand reads[MAX_SOURCES + 5], writes[MAX_DESTINATIONS + 3];
    unsigned read_count, write_count;
} Effects;

void instruction_effects(const Instruction *instruction, unsigned wave_size, Effects *effects);
bool effects_read(const Effects *effects, Operand registers);
bool effects_write(const Effects *effects, Operand registers);
bool instruction_writes_exec(const Instruction *instruction);

/* s_waitcnt's operand. NO_WAIT leaves a counter out. */
enum { NO_WAIT = 0xff };
typedef struct {
    uint8_t vm, exp, lgkm;
} WaitCounts;

static inline uint64_t wait_counts_pack(WaitCounts counts) {
    return (uint64_t)counts.vm | (uint64_t)counts.exp << 8 | (uint64_t)counts.lgkm << 16;
}
static inline WaitCounts wait_counts_unpack(uint64_t value) {
    return (WaitCounts){(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16)};
}

/* s_setreg's operand, as encoded: id | offset << 6 | (size - 1) << 11. */
enum { HWREG_MODE = 1, HWREG_FLAT_SCR_LO = 20, HWREG_FLAT_SCR_HI = 21, HWREG_ALL_BITS = 31 << 11 };

/* s_delay_alu's operand, as encoded: instid0 | instskip << 4 | instid1 << 7. */
enum {
    DELAY_NONE = 0,
    DELAY_VALU_DEP_1 = 1,
    DELAY_TRANS32_DEP_1 = 5,
    DELAY_FMA_ACCUM_CYCLE_1 = 8,
    DELAY_SALU_CYCLE_1 = 9
};

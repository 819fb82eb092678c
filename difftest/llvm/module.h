/* One kernel of LLVM IR, in the subset whose meaning wavesim can work out: integers, pointers into
 * global memory, and any control flow. */
#pragma once

#include "isa/launch/launch.h"

/* A type is an integer's width in bits, or one of these. */
enum { LL_VOID = 0, LL_POINTER = 255 };

// clang-format off
#define LL_OPERATIONS(X) \
    X(ADD, "add") X(SUB, "sub") X(MUL, "mul") X(UDIV, "udiv") X(SDIV, "sdiv") X(UREM, "urem") \
    X(SREM, "srem") X(AND, "and") X(OR, "or") X(XOR, "xor") X(SHL, "shl") X(LSHR, "lshr") \
    X(ASHR, "ashr") \
    X(EQ, "eq") X(NE, "ne") X(ULT, "ult") X(ULE, "ule") X(UGT, "ugt") X(UGE, "uge") X(SLT, "slt") \
    X(SLE, "sle") X(SGT, "sgt") X(SGE, "sge") \
    X(ZEXT, "zext") X(SEXT, "sext") X(TRUNC, "trunc") \
    X(UMIN, "llvm.umin") X(UMAX, "llvm.umax") X(SMIN, "llvm.smin") X(SMAX, "llvm.smax") \
    X(UADD_SAT, "llvm.uadd.sat") X(SADD_SAT, "llvm.sadd.sat") X(USUB_SAT, "llvm.usub.sat") \
    X(SSUB_SAT, "llvm.ssub.sat") X(ABS, "llvm.abs") X(CTLZ, "llvm.ctlz") X(CTTZ, "llvm.cttz") \
    X(FSHL, "llvm.fshl") X(FSHR, "llvm.fshr") \
    X(CTPOP, "llvm.ctpop") X(BSWAP, "llvm.bswap") X(BITREVERSE, "llvm.bitreverse") \
    X(ITEM_ID, "llvm.amdgcn.workitem.id.x") X(ITEM_ID_Y, "llvm.amdgcn.workitem.id.y") \
    X(ITEM_ID_Z, "llvm.amdgcn.workitem.id.z") X(GROUP_ID, "llvm.amdgcn.workgroup.id.x") \
    X(GROUP_ID_Y, "llvm.amdgcn.workgroup.id.y") X(GROUP_ID_Z, "llvm.amdgcn.workgroup.id.z") \
    X(SELECT, "select") X(FREEZE, "freeze") X(PHI, "phi") X(GEP, "getelementptr") X(LOAD, "load") \
    X(STORE, "store") X(BR, "br") X(SWITCH, "switch") X(RET, "ret") X(UNREACHABLE, "unreachable") \
    X(PARAMETER, "") X(CONSTANT, "") X(POISON, "poison")

typedef enum {
#define X(id, word) LL_##id,
    LL_OPERATIONS(X)
#undef X
} LlOperation;
// clang-format on

/* Promises that make the result poison where they are broken. */
enum { LL_NUW = 1, LL_NSW = 2, LL_EXACT = 4, LL_DISJOINT = 8, LL_NNEG = 16, LL_SAMESIGN = 32 };

typedef struct LlBlock LlBlock;
typedef struct LlValue LlValue;
typedef VEC(LlValue *) LlValues;
typedef VEC(LlBlock *) LlBlocks;

/* An instruction, a parameter or a constant. */
struct LlValue {
    LlOperation operation;
    uint8_t type;
    uint8_t pointee; /* of a pointer: the width of what it is printed as pointing to */
    uint8_t flags;
    bool is_volatile, is_noalias;
    const char *name;
    uint64_t bits;
    /* A store has its value, then its address. A switch has its value, then each case's. */
    LlValues operands;
    /* A phi's predecessors, a branch's targets, or a switch's default and then its cases. */
    LlBlocks blocks;
    Span span;
    uint32_t number; /* scratch, for whoever walks the function */
    LlBlock *parent;
};

struct LlBlock {
    const char *name;
    LlValues code; /* the phis come first, and the terminator last */
    uint32_t number;
};

typedef struct {
    const char *name;
    LlValues parameters;
    LlBlocks blocks;
} LlFunction;

static inline const char *ll_word(LlOperation operation) {
#define X(id, word) word,
    static const char *const words[] = {LL_OPERATIONS(X)};
#undef X
    return words[operation];
}
static inline bool ll_is_call(LlOperation operation) {
    return operation >= LL_UMIN && operation <= LL_GROUP_ID_Z;
}
static inline bool ll_is_terminator(LlOperation operation) {
    return operation >= LL_BR && operation <= LL_UNREACHABLE;
}
static inline bool ll_is_constant(const LlValue *value) {
    return value->operation >= LL_CONSTANT;
}
static inline LlValue *ll_terminator(const LlBlock *block) {
    return VEC_LAST(&block->code);
}

/* read.c. `kernel` may be NULL for the first. NULL, with a diagnostic, outside the subset. */
LlFunction *ll_read(Arena *arena, const Source *source, const char *kernel, Diag *diag);
/* run.c: runs each work-item alone, on the launch's buffers. False, with a diagnostic, if the run
 * is undefined, has a race, or takes more than Launch.max_steps instructions in a work-item. */
bool ll_run(Arena *arena, const LlFunction *function, const Launch *launch, Diag *diag);
/* Reads the kernel, and returns a copy of the launch as the run leaves it. NULL on failure. */
const Launch *ll_expect(Arena *arena, const Source *source, const char *kernel, const Launch *start,
                        Diag *diag);
/* print.c: with typed pointers, which every LLVM from 14 to 22 reads. */
const char *ll_print(Arena *arena, const LlFunction *function);

/* edit.c */
LlValue *ll_constant(Arena *arena, uint8_t type, uint64_t bits);
/* Makes every use of `old` one of `fresh`. */
void ll_replace_uses(const LlFunction *function, const LlValue *old, LlValue *fresh);
/* Removes unreachable blocks, the phis' entries for edges that are gone, phis that have only one
 * value, and instructions whose results reach no store or branch. */
void ll_clean(Arena *arena, LlFunction *function);
/* Numbers the blocks, and then says whether each dominates each: [a * count + b] is a over b. */
const bool *ll_dominators(Arena *arena, const LlFunction *function);
/* Whether each value is defined on every path to its uses, and each phi fits its edges. */
bool ll_is_well_formed(Arena *arena, const LlFunction *function);

/* Expressions as values, and loads and stores. */
#include "lowering/build/builder.h"

static Node *emit_access(Builder *b, IrOp op, const Type *type, Node *address, Node *value) {
    Node *node = ir_binary(&b->at, op, address, value);
    node->access = (IrAccess){.space = (uint8_t)type->space,
                              .bytes = (uint8_t)type->size,
                              .is_signed = type->is_signed,
                              .is_volatile = type->is_volatile};
    return node;
}

Node *build_load(Builder *b, const Type *type, Node *address) {
    Node *value = emit_access(b, IR_LOAD, type, address, NULL);
    value->type = type->size == 8 ? AS_I64 : AS_I32;
    return type->kind == C_BOOL ? ir_compare(&b->at, IF_UNEQUAL, value, ir_int(&b->at, 0)) : value;
}

void build_store(Builder *b, const Type *type, Node *address, Node *value) {
    emit_access(b, IR_STORE, type, address,
                type->kind == C_BOOL ? build_cast(&b->at, type, &type_uint, value) : value);
}

static Node *variable_address(Builder *b, const Variable *variable) {
    if (variable->type->space != IN_CONSTANT) return b->frame->values[variable->slot];
    return ir_binary(&b->at, IR_ADD, ir_unary(&b->at, IR_DATA_ADDRESS, NULL),
                     ir_constant(&b->at, AS_I64, variable->offset));
}

/* NULL for a variable that has no address. */
static Node *build_address(Builder *b, const Expr *lvalue) {
    if (lvalue->kind == EXPR_DEREFERENCE) return build_expression(b, lvalue->operands[0]);
    return lvalue->variable->is_in_memory ? variable_address(b, lvalue->variable) : NULL;
}

static Node *read_lvalue(Builder *b, const Expr *lvalue, Node *address) {
    build_at(b, lvalue->span);
    return address ? build_load(b, lvalue->type, address)
                   : b->frame->values[lvalue->variable->slot];
}

static Node *build_assignment(Builder *b, const Expr *expr) {
    const Expr *target = expr->operands[0];
    Node *address = build_address(b, target);
    Node *old = b->old_value = expr->kind == EXPR_UPDATE ? read_lvalue(b, target, address) : NULL;
    Node *value = build_expression(b, expr->operands[1]);
    build_at(b, expr->span);
    if (address) build_store(b, target->type, address, value);
    else build_set_variable(b, target->variable, value);
    return expr->yields_old ? old : value;
}

/* a && b is `if (a) b else false`, and a || b is `if (!a) b else true`. */
static Node *build_choice(Builder *b, const Expr *expr) {
    Node *condition = build_expression(b, expr->operands[0]);
    build_at(b, expr->span);
    if (expr->kind == EXPR_OR) condition = ir_not(&b->at, condition);
    OpenRegion open = region_open(b, IR_IF, condition, expr->assigned, ir_type(expr->type));
    region_exit(b, &open, NULL, build_expression(b, expr->operands[1]), ROLE_NONE);
    region_start_else(b, &open);
    Node *otherwise = expr->kind == EXPR_CONDITIONAL
                          ? build_expression(b, expr->operands[2])
                          : ir_constant(&b->at, AS_BOOL, expr->kind == EXPR_OR);
    region_exit(b, &open, NULL, otherwise, ROLE_NONE);
    return region_close(b, &open, ROLE_END_IF, expr->span);
}

static Node *build_unary(const Cursor *at, const Expr *expr, Node *a) {
    if (expr->operation != OPERATOR_NEGATE) return ir_complement(at, a);
    if (expr->type->kind == C_FLOAT) return ir_binary(at, IR_XOR, a, ir_float(at, -0.0F));
    return ir_binary(at, IR_SUB, ir_constant(at, a->type, 0), a);
}

static Node *build_binary(const Cursor *at, const Expr *expr, Node *a, Node *b) {
    static const uint8_t outcomes[] = {IF_EQUAL,           IF_UNEQUAL, IF_LESS,
                                       IF_LESS | IF_EQUAL, IF_GREATER, IF_GREATER | IF_EQUAL};
    const Type *type = expr->operands[0]->type;
    Operator operation = expr->operation;
    if (operation >= OPERATOR_EQUAL) {
        unsigned kind = type->kind == C_FLOAT
                            ? ON_FLOATS | (operation == OPERATOR_NOT_EQUAL ? IF_UNORDERED : 0)
                        : type->is_signed && operation >= OPERATOR_LESS ? ON_SIGNED
                                                                        : 0;
        return ir_compare(at, outcomes[operation - OPERATOR_EQUAL] | kind, a, b);
    }
    if (type->kind == C_FLOAT) return ir_binary(at, IR_FADD + (operation - OPERATOR_ADD), a, b);
    switch (operation) {
    case OPERATOR_ADD: return ir_binary(at, IR_ADD, a, b);
    case OPERATOR_SUBTRACT: return ir_binary(at, IR_SUB, a, b);
    case OPERATOR_MULTIPLY: return ir_multiply(at, a, b);
    case OPERATOR_DIVIDE: return ir_binary(at, type->is_signed ? IR_SDIV : IR_UDIV, a, b);
    case OPERATOR_REMAINDER: return ir_binary(at, type->is_signed ? IR_SREM : IR_UREM, a, b);
    case OPERATOR_SHIFT_LEFT:
    case OPERATOR_SHIFT_RIGHT:
        return ir_binary(at,
                         operation == OPERATOR_SHIFT_LEFT ? IR_SHL
                         : type->is_signed                ? IR_ASHR
                                                          : IR_LSHR,
                         a, b->type == AS_I64 ? ir_unary(at, IR_LOW, b) : b);
    default: return ir_bitwise(at, IR_AND + (operation - OPERATOR_AND), a, b);
    }
}

static Node *build_index(const Cursor *at, const Expr *expr, Node *pointer, Node *index) {
    bool backwards = (int64_t)expr->bits < 0;
    uint64_t size = backwards ? -expr->bits : expr->bits;
    Node *bytes;
    if (pointer->type == AS_I64 && index->type == AS_I32)
        bytes = ir_binary(at, expr->operands[1]->type->is_signed ? IR_SMUL_WIDE : IR_UMUL_WIDE,
                          index, ir_int(at, (uint32_t)size));
    else
        bytes = ir_multiply(at, pointer->type == index->type ? index : ir_unary(at, IR_LOW, index),
                            ir_constant(at, pointer->type, size));
    return ir_binary(at, backwards ? IR_SUB : IR_ADD, pointer, bytes);
}

static Node *build_fence(const Cursor *at, Builtin builtin, const Node *flags) {
    uint64_t bits = flags->op == IR_CONSTANT ? flags->bits : FENCE_LOCAL | FENCE_GLOBAL;
    return ir_emit(at, builtin == BUILTIN_BARRIER ? IR_BARRIER : IR_FENCE, bits, NULL, NULL, NULL);
}

static Node *build_builtin(Builder *b, const Expr *call, Node *const *operands) {
    Builtin builtin = call->builtin;
    if (builtin <= BUILTIN_LANE) return build_work_item(b, builtin, operands[0]);
    if (builtin <= BUILTIN_FENCE) return build_fence(&b->at, builtin, operands[0]);
    if (builtin <= BUILTIN_ATOMIC_CMPXCHG) return build_atomic(b, call, operands);
    if (builtin <= BUILTIN_FMA) return build_math(&b->at, call, operands);
    if (builtin <= BUILTIN_CONVERT_SAT) return build_conversion(&b->at, call, operands[0]);
    return build_sub_group(b, call, operands);
}

static Node *build_operation(Builder *b, const Expr *expr) {
    Node *few[3] = {0},
         **operands = expr->operand_count > 3
                          ? NEW_ARRAY(b->compilation->scratch, Node *, expr->operand_count)
                          : few;
    for (unsigned i = 0; i < expr->operand_count; i++)
        operands[i] = build_expression(b, expr->operands[i]);
    build_at(b, expr->span);
    switch (expr->kind) {
    case EXPR_CAST: return build_cast(&b->at, expr->operands[0]->type, expr->type, operands[0]);
    case EXPR_UNARY: return build_unary(&b->at, expr, operands[0]);
    case EXPR_BINARY: return build_binary(&b->at, expr, operands[0], operands[1]);
    case EXPR_INDEX: return build_index(&b->at, expr, operands[0], operands[1]);
    case EXPR_CALL: return build_call(b, expr->function, operands);
    default: return build_builtin(b, expr, operands);
    }
}

void build_discarded(Builder *b, const Expr *expr) {
    while (expr->kind == EXPR_CAST && expr->type->kind == C_VOID) expr = expr->operands[0];
    if (expr->kind != EXPR_VARIABLE) build_expression(b, expr);
}

Node *build_expression(Builder *b, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_CONSTANT: return ir_constant(&b->at, ir_type(expr->type), expr->bits);
    case EXPR_VARIABLE:
    case EXPR_DEREFERENCE:
        if (expr->kind == EXPR_VARIABLE && expr->operand_count && expr->type->space == IN_CONSTANT)
            return build_expression(b, expr->operands[0]);
        return expr->type->kind == C_ARRAY ? build_address(b, expr)
                                           : read_lvalue(b, expr, build_address(b, expr));
    case EXPR_ADDRESS: return variable_address(b, expr->variable);
    case EXPR_AND:
    case EXPR_OR:
    case EXPR_CONDITIONAL: return build_choice(b, expr);
    case EXPR_COMMA:
        build_discarded(b, expr->operands[0]);
        return build_expression(b, expr->operands[1]);
    case EXPR_ASSIGN:
    case EXPR_UPDATE: return build_assignment(b, expr);
    case EXPR_OLD_VALUE: return b->old_value;
    default:
        if (expr->kind != EXPR_CAST || expr->type->kind != C_VOID) return build_operation(b, expr);
        build_discarded(b, expr);
        return NULL;
    }
}

/* C's rules for each operator: C99 6.3 and 6.5, as OpenCL C amends them. */
#include "lowering/front/parse/parser.h"

uint32_t assigned_so_far(const Parser *p) {
    return p->function ? (uint32_t)p->function->assigned.count : 0;
}

Expr *expr_new(Parser *p, ExprKind kind, const Type *type, Span span, size_t count,
               Expr *const *operands) {
    Expr *expr = NEW(p->arena, Expr);
    *expr = (Expr){.kind = kind, .type = type, .span = span, .operand_count = (uint16_t)count};
    if (count) expr->operands = arena_copy(p->arena, operands, count * sizeof(Expr *));
    for (size_t i = 0; i < count; i++) expr->depth = MAX(expr->depth, operands[i]->depth + 1);
    if (expr->depth > MAX_TREE_DEPTH)
        front_error(p->front, span, "this expression is deeper than the limit of %d",
                    MAX_TREE_DEPTH);
    if (p->function) {
        p->function->size++;
        p->function->depth = MAX(p->function->depth, p->nesting + expr->depth);
    }
    return expr;
}

static Expr *wrap(Parser *p, ExprKind kind, const Type *type, Span span, Expr *operand) {
    return expr_new(p, kind, type, span, 1, &operand);
}

Expr *expr_constant(Parser *p, const Type *type, uint64_t bits, Span span) {
    Expr *expr = expr_new(p, EXPR_CONSTANT, type, span, 0, NULL);
    expr->bits = bits;
    return expr;
}

Expr *expr_variable(Parser *p, Variable *variable, Span span) {
    Expr *expr = expr_new(p, EXPR_VARIABLE, variable->type, span, 0, NULL);
    expr->variable = variable;
    variable->mentions++;
    return expr;
}

static noreturn void reject_operand(Parser *p, const Expr *operand, Span span) {
    front_error(p->front, span, "this operator does not take a %s",
                type_name(p->arena, operand->type));
}

static bool is_lvalue(const Expr *expr) {
    return expr->kind == EXPR_VARIABLE || expr->kind == EXPR_DEREFERENCE;
}

Expr *expr_address(Parser *p, Expr *lvalue, Span span) {
    if (!is_lvalue(lvalue)) front_error(p->front, span, "this has no address");
    const Type *pointer = type_pointer_to(p->arena, lvalue->type);
    if (lvalue->kind == EXPR_DEREFERENCE)
        return wrap(p, EXPR_CAST, pointer, span, lvalue->operands[0]);
    Expr *address = expr_new(p, EXPR_ADDRESS, pointer, span, 0, NULL);
    address->variable = lvalue->variable;
    lvalue->variable->is_in_memory = true;
    return address;
}

/* Notes a load through a pointer variable, so that a kernel's inputs can be told apart. */
static void note_load(const Expr *lvalue) {
    const Expr *pointer = lvalue->operands[0];
    while (pointer->kind == EXPR_INDEX) pointer = pointer->operands[0];
    if (pointer->kind == EXPR_VARIABLE) pointer->variable->loads++;
}

Expr *expr_value(Parser *p, Expr *expr) {
    if (expr->type->kind == C_VOID) front_error(p->front, expr->span, "this has no value");
    if (expr->type->kind == C_ARRAY) {
        Expr *address = expr_address(p, expr, expr->span);
        address->type = type_pointer_to(p->arena, expr->type->base);
        return address;
    }
    if (expr->kind == EXPR_DEREFERENCE && !expr->bits) {
        expr->bits = 1; /* counted */
        note_load(expr);
    }
    return expr;
}

static bool is_null_constant(const Expr *expr) {
    uint64_t bits;
    if (expr->type->kind == C_POINTER)
        return expr->kind == EXPR_CONSTANT && expr->bits == type_null(expr->type) &&
               expr->type->base->kind == C_VOID;
    return type_is_integer(expr->type) && constant_value(expr, &bits) && bits == 0;
}

static Expr *compare(Parser *p, Operator operation, Expr *left, Expr *right, Span span) {
    Expr *comparison = expr_new(p, EXPR_BINARY, &type_bool, span, 2, (Expr *[]){left, right});
    comparison->operation = operation;
    return comparison;
}

Expr *expr_condition(Parser *p, Expr *expr) {
    expr = expr_value(p, expr);
    if (expr->kind == EXPR_CAST && expr->operands[0]->type->kind == C_BOOL)
        expr = expr->operands[0];
    if (expr->type->kind == C_BOOL) return expr;
    if (expr->double_state == DOUBLE_ROUNDED) return double_cast(p, expr, &type_bool, expr->span);
    uint64_t zero = expr->type->kind == C_POINTER ? type_null(expr->type) : 0;
    return compare(p, OPERATOR_NOT_EQUAL, expr, expr_constant(p, expr->type, zero, expr->span),
                   expr->span);
}

static void check_pointer_spaces(Parser *p, const Type *from, const Type *to, Span span) {
    if (from->base->space == to->base->space) return;
    diag_error(p->front->diag, span, "a pointer into %s memory cannot become one into %s memory",
               address_space_name(from->base->space), address_space_name(to->base->space));
    if (to->base->space == IN_PRIVATE)
        diag_help(p->front->diag,
                  "declare the pointer '%s'; the generic address space needs --compiler clang",
                  address_space_name(from->base->space));
    front_stop(p->front);
}

Expr *expr_cast(Parser *p, Expr *expr, const Type *type, Span span) {
    type = type_unqualified(p->arena, type);
    if (type->kind == C_VOID) return wrap(p, EXPR_CAST, type, span, expr);
    expr = expr_value(p, expr);
    const Type *from = expr->type;
    bool mixes_float_and_pointer = (type->kind == C_FLOAT && from->kind == C_POINTER) ||
                                   (type->kind == C_POINTER && from->kind == C_FLOAT);
    if (type->kind == C_ARRAY || mixes_float_and_pointer)
        front_error(p->front, span, "a %s cannot become a %s", type_name(p->arena, from),
                    type_name(p->arena, type));
    if (expr->double_state == DOUBLE_ROUNDED && type->kind != C_FLOAT)
        return double_cast(p, expr, type, span);
    if (type->kind == C_POINTER && is_null_constant(expr))
        return expr_constant(p, type, type_null(type), span);
    if (type->kind == C_POINTER && from->kind == C_POINTER)
        check_pointer_spaces(p, from, type, span);
    return wrap(p, EXPR_CAST, type, span, type->kind == C_BOOL ? expr_condition(p, expr) : expr);
}

Expr *expr_convert(Parser *p, Expr *expr, const Type *type) {
    expr = expr_value(p, expr);
    if (type_same(expr->type, type) && !expr->double_state) return expr;
    bool from_pointer = expr->type->kind == C_POINTER;
    if (type->kind == C_POINTER ? !from_pointer && !is_null_constant(expr)
                                : from_pointer && type->kind != C_BOOL)
        front_error(p->front, expr->span, "a %s is given where a %s is needed",
                    type_name(p->arena, expr->type), type_name(p->arena, type));
    return expr_cast(p, expr, type, expr->span);
}

Expr *expr_promote(Parser *p, Expr *expr) {
    expr = expr_value(p, expr);
    if (!type_is_arithmetic(expr->type)) reject_operand(p, expr, expr->span);
    const Type *least = p->is_in_directive ? &type_long : &type_int;
    return type_is_integer(expr->type) && expr->type->size < least->size
               ? expr_convert(p, expr, least)
               : expr;
}

const Type *type_common(const Type *a, const Type *b) {
    if (a->kind == C_FLOAT || b->kind == C_FLOAT) return &type_float;
    unsigned size = MAX(MAX(a->size, b->size), 4);
    return type_integer(size, (a->is_signed || a->size < size) && (b->is_signed || b->size < size));
}

Expr *expr_unary(Parser *p, Operator operation, Expr *operand, Span span) {
    operand = operation == OPERATOR_NOT ? expr_condition(p, operand) : expr_promote(p, operand);
    if (operation == OPERATOR_COMPLEMENT && !type_is_integer(operand->type))
        reject_operand(p, operand, span);
    double value;
    if (operand->double_state && double_value(operand, &value))
        return double_constant(p, -value, span);
    Expr *expr = wrap(p, EXPR_UNARY, type_unqualified(p->arena, operand->type), span, operand);
    expr->operation = operation;
    expr->double_state = operand->double_state;
    return expr_promote(p, expr);
}

static Expr *move_pointer(Parser *p, Expr *pointer, Expr *index, bool backwards, Span span) {
    uint64_t size = pointer->type->base->size;
    if (!type_is_integer(index->type))
        front_error(p->front, index->span, "an index must be an integer, not a %s",
                    type_name(p->arena, index->type));
    Expr *moved = expr_new(p, EXPR_INDEX, type_unqualified(p->arena, pointer->type), span, 2,
                           (Expr *[]){pointer, expr_promote(p, index)});
    moved->bits = backwards ? -size : size;
    return moved;
}

static Expr *pointer_binary(Parser *p, Operator operation, Expr *left, Expr *right, Span span) {
    bool left_is_pointer = left->type->kind == C_POINTER,
         both = left_is_pointer && right->type->kind == C_POINTER;
    if (operation == OPERATOR_ADD)
        return left_is_pointer ? move_pointer(p, left, right, false, span)
                               : move_pointer(p, right, left, false, span);
    if (operation == OPERATOR_SUBTRACT && left_is_pointer && !both)
        return move_pointer(p, left, right, true, span);
    const Type *type =
        left_is_pointer && !(both && is_null_constant(left)) ? left->type : right->type;
    if (operation != OPERATOR_SUBTRACT && operation < OPERATOR_EQUAL)
        reject_operand(p, left_is_pointer ? left : right, span);
    left = expr_convert(p, left, type);
    right = expr_convert(p, right, type);
    if (operation != OPERATOR_SUBTRACT)
        return expr_promote(p, compare(p, operation, left, right, span));
    const Type *signed_address = type_integer(type->size, true);
    Expr *bytes = expr_binary(p, operation, expr_cast(p, left, signed_address, span),
                              expr_cast(p, right, signed_address, span), span);
    return expr_binary(p, OPERATOR_DIVIDE, bytes,
                       expr_constant(p, &type_long, MAX(type->base->size, 1), span), span);
}

Expr *expr_binary(Parser *p, Operator operation, Expr *left, Expr *right, Span span) {
    left = expr_value(p, left);
    right = expr_value(p, right);
    if (left->type->kind == C_POINTER || right->type->kind == C_POINTER)
        return pointer_binary(p, operation, left, right, span);
    bool is_shift = operation == OPERATOR_SHIFT_LEFT || operation == OPERATOR_SHIFT_RIGHT,
         is_comparison = operation >= OPERATOR_EQUAL;
    if (operation >= OPERATOR_REMAINDER && !is_comparison &&
        (left->type->kind == C_FLOAT || right->type->kind == C_FLOAT))
        reject_operand(p, left->type->kind == C_FLOAT ? left : right, span);
    bool is_double = left->double_state || right->double_state;
    Expr *simpler = is_double ? double_binary(p, operation, left, right, span) : NULL;
    if (simpler) return simpler;
    const Type *type = type_common(left->type, is_shift ? left->type : right->type);
    left = expr_convert(p, left, type);
    right = expr_convert(p, right, type);
    if (is_comparison) return expr_promote(p, compare(p, operation, left, right, span));
    Expr *expr = expr_new(p, EXPR_BINARY, type, span, 2, (Expr *[]){left, right});
    expr->operation = operation;
    expr->double_state = is_double ? DOUBLE_ROUNDED : NOT_DOUBLE;
    return expr;
}

static const Type *choice_type(const Expr *then, const Expr *otherwise) {
    const Type *a = then->type, *b = otherwise->type;
    if (a->kind != C_POINTER && b->kind != C_POINTER) return type_common(a, b);
    if (a->kind != C_POINTER || (b->kind == C_POINTER && is_null_constant(then))) return b;
    if (b->kind != C_POINTER || is_null_constant(otherwise)) return a;
    return b->base->kind == C_VOID || b->base->is_volatile ? b : a;
}

/* A long would be rounded twice, on its way through double. */
static DoubleState choice_double_state(Parser *p, const Expr *then, const Expr *otherwise) {
    if (!then->double_state && !otherwise->double_state) return NOT_DOUBLE;
    if (double_is_exact(then) && double_is_exact(otherwise)) return DOUBLE_EXACT;
    if (then->type->size == 8 || otherwise->type->size == 8)
        refuse_double(p, then->double_state ? then : otherwise);
    return DOUBLE_ROUNDED;
}

Expr *expr_conditional(Parser *p, Expr *condition, Expr *then, Expr *otherwise, Span span) {
    const Type *type = &type_void;
    DoubleState state = NOT_DOUBLE;
    if (then->type->kind != C_VOID && otherwise->type->kind != C_VOID) {
        then = expr_value(p, then);
        otherwise = expr_value(p, otherwise);
        type = type_unqualified(p->arena, choice_type(then, otherwise));
        if (type->kind == C_FLOAT) state = choice_double_state(p, then, otherwise);
        then = expr_convert(p, then, type);
        otherwise = expr_convert(p, otherwise, type);
    }
    Expr *choice = expr_new(p, EXPR_CONDITIONAL, type, span, 3,
                            (Expr *[]){expr_condition(p, condition), then, otherwise});
    choice->double_state = state;
    return choice;
}

Expr *expr_dereference(Parser *p, Expr *pointer, Span span) {
    pointer = expr_value(p, pointer);
    if (pointer->type->kind != C_POINTER)
        front_error(p->front, span, "this is a %s, not a pointer or an array",
                    type_name(p->arena, pointer->type));
    if (pointer->type->base->kind == C_VOID)
        front_error(p->front, span, "a pointer to void points to no value");
    return wrap(p, EXPR_DEREFERENCE, pointer->type->base, span, pointer);
}

static Expr *store_to(Parser *p, ExprKind kind, Expr *target, Expr *value, Span span) {
    const Type *type = target->type;
    if (!is_lvalue(target) || type->kind == C_ARRAY)
        front_error(p->front, span, "the left side cannot be assigned to");
    if (type->is_const || type->space == IN_CONSTANT)
        front_error(p->front, span, "the left side is read-only");
    if (target->kind == EXPR_VARIABLE && p->function)
        VEC_PUSH(p->arena, &p->function->assigned, target->variable);
    return expr_new(p, kind, type_unqualified(p->arena, type), span, 2,
                    (Expr *[]){target, expr_convert(p, value, type)});
}

Expr *expr_assign(Parser *p, Expr *target, Expr *value, Span span) {
    return store_to(p, EXPR_ASSIGN, target, value, span);
}

Expr *expr_update(Parser *p, Operator operation, Expr *target, Expr *value, Span span) {
    if (target->type->kind == C_ARRAY)
        front_error(p->front, span, "the left side cannot be assigned to");
    Expr *old = expr_new(p, EXPR_OLD_VALUE, type_unqualified(p->arena, target->type), target->span,
                         0, NULL);
    if (expr_value(p, value)->type->kind == C_POINTER) reject_operand(p, value, span);
    return store_to(p, EXPR_UPDATE, target, expr_binary(p, operation, old, value, span), span);
}

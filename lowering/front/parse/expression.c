/* The grammar of expressions. typing/ gives them their types. */
#include "lowering/front/typing/typing.h"

typedef struct {
    const char *text;
    int precedence;
    Operator operation;
} BinaryOperator;

enum { PRECEDENCE_OR = 1, PRECEDENCE_AND = 2 };

static const BinaryOperator binary_operators[] = {
    {"+", 9, OPERATOR_ADD},
    {"-", 9, OPERATOR_SUBTRACT},
    {"*", 10, OPERATOR_MULTIPLY},
    {"/", 10, OPERATOR_DIVIDE},
    {"%", 10, OPERATOR_REMAINDER},
    {"<<", 8, OPERATOR_SHIFT_LEFT},
    {">>", 8, OPERATOR_SHIFT_RIGHT},
    {"&", 5, OPERATOR_AND},
    {"^", 4, OPERATOR_XOR},
    {"|", 3, OPERATOR_OR},
    {"<", 7, OPERATOR_LESS},
    {"<=", 7, OPERATOR_LESS_EQUAL},
    {">", 7, OPERATOR_GREATER},
    {">=", 7, OPERATOR_GREATER_EQUAL},
    {"==", 6, OPERATOR_EQUAL},
    {"!=", 6, OPERATOR_NOT_EQUAL},
    {"&&", PRECEDENCE_AND, OPERATOR_AND},
    {"||", PRECEDENCE_OR, OPERATOR_OR},
};

static Expr *parse_unary(Parser *p);

/* `suffix` is "" for the operator itself, or "=" for its assignment. */
static const BinaryOperator *find_operator(const Token *token, const char *suffix) {
    for (size_t i = 0; token->kind == TOKEN_PUNCTUATOR && i < COUNT_OF(binary_operators); i++) {
        const char *text = binary_operators[i].text;
        if (token->text[0] == text[0] && string_starts_with(token->text, text) &&
            string_equal(token->text + strlen(text), suffix))
            return &binary_operators[i];
    }
    return NULL;
}

/* OpenCL's ballot is a uint4. Ours is 64 bits, so it must be taken apart at once. */
static Expr *parse_ballot_member(Parser *p, Expr *ballot) {
    if (!accept_token(p, ".") || !string_in_list(p->token->text, "x y z w s0 s1 s2 s3"))
        front_refuse(p->front, ballot->span, "vectors; take sub_group_ballot(p).x or .y");
    const Token *member = p->token++;
    if (string_in_list(member->text, "y s1"))
        ballot = expr_binary(p, OPERATOR_SHIFT_RIGHT, ballot,
                             expr_constant(p, &type_int, 32, member->span), member->span);
    else if (!string_in_list(member->text, "x s0"))
        ballot = expr_binary(p, OPERATOR_AND, ballot, expr_constant(p, &type_int, 0, member->span),
                             member->span);
    return expr_cast(p, ballot, &type_uint, member->span);
}

/* call = name "(" (assignment ("," assignment)*)? ")" */
static Expr *parse_call(Parser *p, const Token *name) {
    Exprs arguments = {0};
    expect(p, "(");
    for (bool more = !at(p, ")"); more; more = accept_token(p, ","))
        VEC_PUSH(p->front->scratch, &arguments, parse_assignment(p));
    expect(p, ")");
    Expr *call = expr_call(p, name, arguments);
    return call->kind == EXPR_BUILTIN && token_is(name, "sub_group_ballot")
               ? parse_ballot_member(p, call)
               : call;
}

static Expr *parse_name(Parser *p) {
    const Token *name = p->token;
    const Binding *binding = scope_find(p, name->text);
    if (!binding) refuse_if_unsupported(p, name);
    if (accept_token(p, "true") || accept_token(p, "false"))
        return expr_constant(p, &type_bool, token_is(name, "true"), name->span);
    if (starts_type(p, name) || (!binding && is_keyword(name->text)))
        parse_expected(p, "an expression");
    p->token++;
    if (at(p, "(") && (!binding || binding->function)) return parse_call(p, name);
    if (!binding) report_unknown_value(p, name);
    if (binding->function)
        front_error(p->front, name->span, "the function '%s' can only be called", name->text);
    if (at(p, "("))
        front_error(p->front, name->span, "'%s' is %s here, not a function", name->text,
                    binding->variable ? "a variable" : "an enumerator");
    if (!binding->variable) return expr_constant(p, &type_int, binding->constant->bits, name->span);
    Expr *variable = expr_variable(p, binding->variable, name->span);
    if (binding->constant) {
        variable->operands = arena_copy(p->arena, &binding->constant, sizeof(Expr *));
        variable->operand_count = 1;
    }
    return variable;
}

/* primary = "(" expression ")" | call | name | number | character | string */
static Expr *parse_primary(Parser *p) {
    if (accept_token(p, "(")) {
        if (at(p, "{")) front_refuse(p->front, p->token->span, "statement expressions");
        Expr *inner = parse_expression(p);
        expect(p, ")");
        return inner;
    }
    if (p->token->kind == TOKEN_NAME) return parse_name(p);
    if (p->token->kind == TOKEN_NUMBER || p->token->kind == TOKEN_CHARACTER)
        return parse_literal(p, p->token++);
    if (p->token->kind == TOKEN_STRING) return parse_string_object(p);
    parse_expected(p, "an expression");
}

static Expr *step_by_one(Parser *p, const Token *sign, Expr *target) {
    return expr_update(p, token_is(sign, "++") ? OPERATOR_ADD : OPERATOR_SUBTRACT, target,
                       expr_constant(p, &type_int, 1, sign->span), sign->span);
}

/* postfix = primary ("[" expression "]" | "++" | "--")* */
static Expr *parse_postfix(Parser *p) {
    for (Expr *expr = parse_primary(p);;) {
        const Token *sign = p->token;
        if (accept_token(p, "[")) {
            Expr *index = parse_expression(p);
            Span span = span_join(expr->span, expect(p, "]"));
            expr = expr_dereference(p, expr_binary(p, OPERATOR_ADD, expr, index, span), span);
        } else if (accept_token(p, "++") || accept_token(p, "--")) {
            expr = step_by_one(p, sign, expr);
            expr->yields_old = true;
        } else if (at(p, ".") || at(p, "->"))
            front_refuse(p->front, sign->span, "the members of structs and vectors");
        else return expr;
    }
}

static bool at_parenthesized_type(Parser *p) {
    if (at(p, "(")) refuse_if_unsupported(p, p->token + 1);
    return at(p, "(") && starts_type(p, p->token + 1);
}

static const Type *parse_parenthesized_type(Parser *p) {
    expect(p, "(");
    const Type *type = parse_type_name(p);
    expect(p, ")");
    if (at(p, "{")) front_refuse(p->front, p->token->span, "compound literals");
    return type;
}

static Expr *parse_sizeof(Parser *p, Span span) {
    Expr *operand = at_parenthesized_type(p) ? NULL : parse_unary(p);
    if (operand && operand->double_state) refuse_double(p, operand);
    const Type *type = operand ? operand->type : parse_parenthesized_type(p);
    if (!type->size) front_error(p->front, span, "the size of this array is not known");
    return expr_constant(p, &type_ulong, type->size, span);
}

/* unary = ("+" | "-" | "~" | "!" | "*" | "&" | "++" | "--" | "sizeof" | "(" type ")") unary
 *       | "sizeof" "(" type ")" | postfix */
static Expr *parse_prefixed(Parser *p) {
    const Token *sign = p->token;
    Span span = sign->span;
    if (at_parenthesized_type(p)) {
        const Type *type = parse_parenthesized_type(p);
        return expr_cast(p, parse_unary(p), type, span);
    }
    if (accept_token(p, "sizeof")) return parse_sizeof(p, span);
    if (sign->kind != TOKEN_PUNCTUATOR) return parse_postfix(p);
    if (accept_token(p, "+")) return expr_promote(p, parse_unary(p));
    if (accept_token(p, "-")) return expr_unary(p, OPERATOR_NEGATE, parse_unary(p), span);
    if (accept_token(p, "~")) return expr_unary(p, OPERATOR_COMPLEMENT, parse_unary(p), span);
    if (accept_token(p, "!")) return expr_unary(p, OPERATOR_NOT, parse_unary(p), span);
    if (accept_token(p, "*")) return expr_dereference(p, parse_unary(p), span);
    if (accept_token(p, "&")) return expr_address(p, parse_unary(p), span);
    if (accept_token(p, "++") || accept_token(p, "--")) return step_by_one(p, sign, parse_unary(p));
    return parse_postfix(p);
}

static Expr *parse_unary(Parser *p) {
    enter_nesting(p);
    Expr *expr = parse_prefixed(p);
    p->nesting--;
    return expr;
}

/* binary = unary (operator binary)*, by precedence climbing */
static Expr *parse_binary(Parser *p, int tightest) {
    Expr *left = parse_unary(p);
    for (const BinaryOperator *sign;
         (sign = find_operator(p->token, "")) && sign->precedence > tightest;) {
        Span span = p->token++->span;
        uint32_t first_assigned = assigned_so_far(p);
        Expr *right = parse_binary(p, sign->precedence);
        if (sign->precedence > PRECEDENCE_AND) {
            left = expr_binary(p, sign->operation, left, right, span);
            continue;
        }
        Expr *operands[] = {expr_condition(p, left), expr_condition(p, right)};
        Expr *logical = expr_new(p, sign->precedence == PRECEDENCE_AND ? EXPR_AND : EXPR_OR,
                                 &type_bool, span, 2, operands);
        logical->assigned = (Assigned){first_assigned, assigned_so_far(p)};
        left = expr_promote(p, logical);
    }
    return left;
}

/* conditional = binary ("?" expression ":" conditional)? */
static Expr *parse_conditional(Parser *p) {
    Expr *condition = parse_binary(p, 0);
    Span span = p->token->span;
    if (!accept_token(p, "?")) return condition;
    enter_nesting(p);
    uint32_t first_assigned = assigned_so_far(p);
    Expr *then = parse_expression(p);
    expect(p, ":");
    Expr *choice = expr_conditional(p, condition, then, parse_conditional(p), span);
    choice->assigned = (Assigned){first_assigned, assigned_so_far(p)};
    p->nesting--;
    return choice;
}

/* assignment = conditional (("=" | "+=" | ...) assignment)? */
Expr *parse_assignment(Parser *p) {
    Expr *target = parse_conditional(p);
    const BinaryOperator *sign = find_operator(p->token, "=");
    if (!sign && !at(p, "=")) return target;
    Span span = p->token++->span;
    enter_nesting(p);
    Expr *value = parse_assignment(p);
    p->nesting--;
    return sign ? expr_update(p, sign->operation, target, value, span)
                : expr_assign(p, target, value, span);
}

/* expression = assignment ("," assignment)* */
Expr *parse_expression(Parser *p) {
    Expr *left = parse_assignment(p);
    while (accept_token(p, ",")) {
        Span span = p->token[-1].span;
        Expr *right = parse_assignment(p);
        if (right->type->kind != C_VOID) right = expr_value(p, right);
        left = expr_new(p, EXPR_COMMA, type_unqualified(p->arena, right->type), span, 2,
                        (Expr *[]){left, right});
        left->double_state = right->double_state;
    }
    return left;
}

uint64_t parse_constant_or_help(Parser *p, const Type *type, const char *help) {
    Span span = p->token->span;
    Expr *expr = parse_conditional(p);
    uint64_t bits;
    if (!type_is_integer(expr->type) || !constant_value(expr_convert(p, expr, type), &bits))
        front_error_with_help(p->front, span_join(span, p->token[-1].span), help,
                              "this must be an integer constant");
    return bits;
}

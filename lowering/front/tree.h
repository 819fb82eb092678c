/* The typed tree of an OpenCL C file. Every conversion in it is explicit. */
#pragma once

#include "base/diag.h"
#include "isa/launch/element.h"
#include "isa/launch/kernel.h"

typedef enum { IN_PRIVATE, IN_GLOBAL, IN_CONSTANT, IN_LOCAL } AddressSpace;
typedef enum { C_VOID, C_BOOL, C_INTEGER, C_FLOAT, C_POINTER, C_ARRAY } TypeKind;

typedef struct Type Type;
struct Type {
    TypeKind kind;
    bool is_signed, is_const, is_volatile, is_restrict;
    AddressSpace space; /* where an object of this type lives */
    uint32_t size;      /* 0 for an array whose length is not known yet */
    const Type *base;   /* of a pointer or an array */
};

extern const Type type_void, type_bool, type_int, type_uint, type_long, type_ulong, type_float;

const Type *type_integer(unsigned size, bool is_signed);
const Type *type_pointer_to(Arena *arena, const Type *base);
const Type *type_array_of(Arena *arena, const Type *base, uint32_t length);
/* What an array is made of, however many dimensions it has. */
const Type *type_innermost(const Type *type);
/* With the qualifiers that are set in `qualifiers` too. An array passes them to its elements. */
const Type *type_qualified(Arena *arena, const Type *type, const Type *qualifiers);
/* Without the outermost qualifiers. */
const Type *type_unqualified(Arena *arena, const Type *type);
/* Ignores qualifiers, but not the address spaces that pointers point into. */
bool type_same(const Type *a, const Type *b);
const char *type_name(Arena *arena, const Type *type);
/* "an int", for a message. */
const char *type_with_article(Arena *arena, const Type *type);
const char *address_space_name(AddressSpace space);
Element type_element(const Type *type);
/* Address 0 is a good one in local and private memory, so there the null pointer is all ones. */
uint64_t type_null(const Type *pointer);
/* The byte that fills the elements which an array's initializer leaves out. */
uint8_t type_filler(const Type *array);

static inline bool type_is_integer(const Type *type) {
    return type->kind == C_INTEGER || type->kind == C_BOOL;
}
static inline bool type_is_arithmetic(const Type *type) {
    return type_is_integer(type) || type->kind == C_FLOAT;
}

typedef struct {
    const char *name;
    const Type *type;
    Span span;
    uint32_t last_line; /* of its scope */
    uint32_t number;    /* in Unit.variables */
    uint32_t slot;      /* among its function's variables */
    uint32_t alignment;
    /* It is an array, in local or constant memory, or volatile, or its address is taken. */
    bool is_in_memory;
    uint32_t offset;          /* in the constant data */
    uint32_t mentions, loads; /* of a pointer: how often it is named, and how often to load */
} Variable;

typedef VEC(Variable *) Variables;

/* A stretch of Function.assigned: the variables that a construct may change. */
typedef struct {
    uint32_t first, end;
} Assigned;

/* Code tests for ranges of these, and indexes tables by them. */
// clang-format off
typedef enum {
    OPERATOR_ADD, OPERATOR_SUBTRACT, OPERATOR_MULTIPLY, OPERATOR_DIVIDE, OPERATOR_REMAINDER,
    OPERATOR_AND, OPERATOR_OR, OPERATOR_XOR, OPERATOR_SHIFT_LEFT, OPERATOR_SHIFT_RIGHT,
    OPERATOR_EQUAL, OPERATOR_NOT_EQUAL, OPERATOR_LESS, OPERATOR_LESS_EQUAL, OPERATOR_GREATER,
    OPERATOR_GREATER_EQUAL,
    OPERATOR_NEGATE, OPERATOR_COMPLEMENT, OPERATOR_NOT,
} Operator;

typedef enum {
#define BUILTIN(id, names, signature) BUILTIN_##id,
#include "lowering/front/builtins.def"
} Builtin;
// clang-format on

typedef enum { ROUND_TO_ZERO, ROUND_TO_EVEN, ROUND_UP, ROUND_DOWN } Rounding;

typedef enum {
    EXPR_CONSTANT,    /* `bits`: an integer extended to 64 bits, or a float's 32 */
    EXPR_VARIABLE,    /* an lvalue; a const one has its value as an operand, if that is known */
    EXPR_DEREFERENCE, /* an lvalue: *a */
    EXPR_ADDRESS,     /* &variable */
    EXPR_CAST,
    EXPR_UNARY,
    EXPR_BINARY, /* both operands have one type; a comparison gives a bool */
    EXPR_INDEX,  /* the pointer a, moved by the integer b times `bits` bytes */
    EXPR_AND,    /* a && b, on bools */
    EXPR_OR,
    EXPR_CONDITIONAL,
    EXPR_COMMA,
    EXPR_ASSIGN,
    EXPR_UPDATE, /* a = b, where b starts by reading EXPR_OLD_VALUE */
    EXPR_OLD_VALUE,
    EXPR_CALL,
    EXPR_BUILTIN,
} ExprKind;

/* A literal such as 0.5 is a double. It stands as a float for as long as that is exact. */
typedef enum { NOT_DOUBLE, DOUBLE_EXACT, DOUBLE_ROUNDED } DoubleState;

typedef struct Function Function;
typedef struct Expr Expr;
struct Expr {
    ExprKind kind;
    const Type *type;
    Span span;
    Expr **operands;
    uint16_t operand_count;
    uint16_t depth;
    uint8_t double_state; /* DoubleState */
    bool yields_old;      /* x++ rather than ++x */
    bool is_counted;      /* in Variable.loads */
    Assigned assigned;
    union {
        struct {
            uint64_t bits;
            double precise; /* of a constant that is a double */
        };
        Variable *variable;
        Operator operation;
        Function *function;
        struct {
            Builtin builtin;
            Rounding rounding; /* of a conversion */
        };
    };
};

typedef enum {
    STMT_EXPRESSION,
    STMT_DECLARE,
    STMT_BLOCK,
    STMT_IF,
    STMT_LOOP, /* for, while or do */
    STMT_SWITCH,
    STMT_CASE, /* one arm of a switch: its labels, and the statements up to the next */
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN,
} StmtKind;

typedef struct {
    uint32_t offset;
    Expr *value;
} Initializer;

typedef struct Stmt Stmt;
struct Stmt {
    StmtKind kind;
    uint32_t number; /* in Unit.statements, from 1; 0 if its lanes are not compared */
    Span span, end;
    Stmt *next;
    Expr *value; /* the expression, condition or returned value; may be NULL */
    Stmt *body;  /* a block's or a case's first statement, a switch's first case, a then-arm */
    Assigned assigned;
    union {
        struct {
            Stmt *otherwise;
            Span else_span;
        };
        struct {
            Expr *step;
            bool tests_last, has_continue;
        };
        struct {
            Variable *variable;
            VEC(Initializer) initializers; /* if there are any, the rest is type_filler */
        };
        struct {
            VEC(uint64_t) labels;
            bool is_default;
        };
    };
};

typedef struct {
    Function *callee;
    Span span;
} CallSite;

struct Function {
    const char *name;
    Span span;
    const Type *result;
    bool is_kernel, is_library;
    uint32_t required_group[3];
    size_t parameter_count;
    Variables variables; /* the parameters come first */
    Variables assigned;  /* each assignment's variable, in the order of the text */
    Stmt *body;          /* NULL if it is only declared */
    VEC(CallSite) calls;
    /* These count the functions that it calls too. */
    uint64_t size;
    uint32_t depth;
    bool has_barrier, uses_quads;
    enum { UNMEASURED, MEASURING, MEASURED } state;
};

typedef struct Unit {
    const Source *source;
    VEC(Function *) functions;
    Variables variables;
    VEC(Span) statements;
    VEC(uint8_t) constant_data;
    bool flushes_denormals; /* -cl-denorms-are-zero */
} Unit;

enum {
    MAX_NESTING = 1024,         /* of statements, parentheses, macros' arguments */
    MAX_TYPE_DEPTH = 32,        /* pointers, dimensions and parentheses in one type */
    MAX_TREE_DEPTH = 2048,      /* with calls inlined */
    MAX_INLINED_SIZE = 3000000, /* nodes in the kernels, with calls inlined */
    MAX_TOKENS = 8000000,
    MAX_KERNELS = 10000,
    MAX_INCLUDE_DEPTH = 64,
};

/* `options` are words such as -DN=4 and -Ifolder. NULL, with a diagnostic, on failure. */
Unit *unit_parse(Arena *arena, const Source *source, const Strings *options, Diag *diag);
/* NULL if there is no kernel of that name. */
const Function *unit_find_kernel(const Unit *unit, const char *name);

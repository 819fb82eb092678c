#include "lowering/front/tree.h"

const Type type_void = {.kind = C_VOID, .size = 1};
const Type type_bool = {.kind = C_BOOL, .size = 1};
const Type type_int = {.kind = C_INTEGER, .size = 4, .is_signed = true};
const Type type_uint = {.kind = C_INTEGER, .size = 4};
const Type type_long = {.kind = C_INTEGER, .size = 8, .is_signed = true};
const Type type_ulong = {.kind = C_INTEGER, .size = 8};
const Type type_float = {.kind = C_FLOAT, .size = 4};

const Type *type_integer(unsigned size, bool is_signed) {
    static const Type narrow[2][2] = {
        {{.kind = C_INTEGER, .size = 1}, {.kind = C_INTEGER, .size = 1, .is_signed = true}},
        {{.kind = C_INTEGER, .size = 2}, {.kind = C_INTEGER, .size = 2, .is_signed = true}},
    };
    if (size < 4) return &narrow[size - 1][is_signed];
    if (size == 4) return is_signed ? &type_int : &type_uint;
    return is_signed ? &type_long : &type_ulong;
}

const Type *type_pointer_to(Arena *arena, const Type *base) {
    Type pointer = {.kind = C_POINTER,
                    .size = base->space == IN_GLOBAL || base->space == IN_CONSTANT ? 8 : 4,
                    .base = base};
    return arena_copy(arena, &pointer, sizeof pointer);
}

const Type *type_array_of(Arena *arena, const Type *base, uint32_t length) {
    Type array = {.kind = C_ARRAY, .space = base->space, .size = base->size * length, .base = base};
    return arena_copy(arena, &array, sizeof array);
}

const Type *type_innermost(const Type *type) {
    while (type->kind == C_ARRAY) type = type->base;
    return type;
}

const Type *type_unqualified(Arena *arena, const Type *type) {
    if (!type->is_const && !type->is_volatile && !type->is_restrict && type->space == IN_PRIVATE)
        return type;
    Type plain = {
        .kind = type->kind, .is_signed = type->is_signed, .size = type->size, .base = type->base};
    return arena_copy(arena, &plain, sizeof plain);
}

const Type *type_qualified(Arena *arena, const Type *type, const Type *qualifiers) {
    if (type->kind == C_ARRAY)
        return type_array_of(arena, type_qualified(arena, type->base, qualifiers),
                             type->size / type->base->size);
    Type qualified = *type;
    qualified.is_const |= qualifiers->is_const;
    qualified.is_volatile |= qualifiers->is_volatile;
    qualified.is_restrict |= qualifiers->is_restrict;
    if (qualifiers->space != IN_PRIVATE) qualified.space = qualifiers->space;
    return arena_copy(arena, &qualified, sizeof qualified);
}

bool type_same(const Type *a, const Type *b) {
    for (; a->base && b->base; a = a->base, b = b->base)
        if (a->kind != b->kind || a->size != b->size || a->base->space != b->base->space)
            return false;
    return a->kind == b->kind && a->size == b->size && a->is_signed == b->is_signed;
}

const char *address_space_name(AddressSpace space) {
    static const char *const names[] = {"private", "global", "constant", "local"};
    return names[space];
}

Element type_element(const Type *type) {
    if (type->kind == C_FLOAT) return ELEMENT_FLOAT;
    return (Element)(2 * __builtin_ctz(type->size) + !type->is_signed);
}

static const char *array_name(Arena *arena, const Type *type) {
    Text name = {.arena = arena};
    text_add(&name, type_name(arena, type_innermost(type)));
    for (; type->kind == C_ARRAY; type = type->base)
        text_printf(&name, "[%u]", type->size / type->base->size);
    return text_string(&name);
}

const char *type_name(Arena *arena, const Type *type) {
    switch (type->kind) {
    case C_VOID: return "void";
    case C_BOOL: return "bool";
    case C_POINTER:
        return arena_printf(arena, "%s %s *", address_space_name(type->base->space),
                            type_name(arena, type->base));
    case C_ARRAY: return array_name(arena, type);
    default: return element_name(type_element(type));
    }
}

const char *type_with_article(Arena *arena, const Type *type) {
    const char *name = type_name(arena, type);
    return arena_printf(arena, "%s %s", string_starts_with(name, "int") ? "an" : "a", name);
}

uint64_t type_null(const Type *pointer) {
    return pointer->size == 4 ? UINT32_MAX : 0;
}

uint8_t type_filler(const Type *array) {
    const Type *element = type_innermost(array);
    return element->kind == C_POINTER ? (uint8_t)type_null(element) : 0;
}

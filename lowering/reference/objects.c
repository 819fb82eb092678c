/* The reference's memory. An address is an object's number and an offset from the middle of that
 * object's window, so every access is checked against the very array that it names. */
#include "lowering/reference/walker.h"

#include <inttypes.h>

static unsigned window_bits(AddressSpace space) {
    return space == IN_GLOBAL || space == IN_CONSTANT ? 40 : 20;
}

static uint64_t address_of(AddressSpace space, size_t index) {
    return (2 * index + 1) << (window_bits(space) - 1);
}

uint64_t object_add(Arena *arena, Objects *objects, AddressSpace space, Object object) {
    VEC_PUSH(arena, objects, object);
    return address_of(space, objects->count - 1);
}

static uint64_t place_once(Reference *reference, Objects *objects, const Variable *variable) {
    AddressSpace space = variable->type->space;
    for (size_t i = 0; i < objects->count; i++)
        if (objects->items[i].variable == variable) return address_of(space, i);
    Object object = {.name = variable->name, .size = variable->type->size, .variable = variable};
    object.bytes = space == IN_CONSTANT ? reference->unit->constant_data.items + variable->offset
                                        : arena_alloc(reference->arena, object.size);
    if (space == IN_LOCAL) object.defined = arena_alloc(reference->arena, object.size);
    return object_add(reference->arena, objects, space, object);
}

uint64_t object_for_variable(Walker *w, const Variable *variable) {
    enum { MOST_OBJECTS = 4000 };
    Reference *reference = w->reference;
    AddressSpace space = variable->type->space;
    if (space == IN_CONSTANT) return place_once(reference, &reference->globals, variable);
    if (variable->type->size > MAX_SCRATCH_BYTES ||
        MAX(w->privates_in_use, reference->locals.count) == MOST_OBJECTS)
        walker_stop(w, REFERENCE_UNDEFINED, variable->span, 0,
                    "this variable is past the limit of %d KiB, or of %d variables in memory",
                    MAX_SCRATCH_BYTES >> 10, MOST_OBJECTS);
    if (space == IN_LOCAL) return place_once(reference, &reference->locals, variable);
    if (w->privates_in_use == w->privates.count) VEC_PUSH(&w->arena, &w->privates, {0});
    Object *object = &w->privates.items[w->privates_in_use];
    size_t size = (size_t)variable->type->size * reference->options.wave_size;
    if (object->capacity < size)
        *object = (Object){.bytes = arena_alloc(&w->arena, size),
                           .defined = arena_alloc(&w->arena, size),
                           .capacity = size};
    object->name = variable->name;
    object->size = variable->type->size;
    memset(object->defined, 0, size);
    return address_of(space, w->privates_in_use++);
}

void object_reset(Walker *w, uint64_t address, const Type *type, bool fills) {
    const Object *object = &w->privates.items[address >> window_bits(IN_PRIVATE)];
    FOR_LANES(lane, w->active) {
        memset(object->bytes + lane * object->size, type_filler(type), object->size);
        memset(object->defined + lane * object->size, fills, object->size);
    }
}

/* Returns the object, and where the bytes start in it. */
static const Object *locate(Walker *w, const Type *type, uint64_t address, uint64_t lane, Span span,
                            uint64_t *start) {
    AddressSpace space = type->space;
    const Objects *objects = space == IN_PRIVATE ? &w->privates
                             : space == IN_LOCAL ? &w->reference->locals
                                                 : &w->reference->globals;
    uint64_t index = address >> window_bits(space);
    if (index >= (space == IN_PRIVATE ? w->privates_in_use : objects->count))
        walker_stop(w, REFERENCE_OUT_OF_BOUNDS, span, lane, "this points into no buffer or array");
    const Object *object = &objects->items[index];
    int64_t offset = (int64_t)(address - address_of(space, index));
    if (offset < 0 || (uint64_t)offset + type->size > object->size)
        walker_stop(w, REFERENCE_OUT_OF_BOUNDS, span, lane,
                    "this is byte %" PRId64 " of '%s', which has %" PRIu64 " bytes", offset,
                    object->name, object->size);
    *start = (uint64_t)offset + (space == IN_PRIVATE ? lane * object->size : 0);
    return object;
}

uint64_t object_load(Walker *w, const Type *type, uint64_t address, uint64_t lane, Span span) {
    uint64_t start;
    const Object *object = locate(w, type, address, lane, span, &start);
    if (object->defined && memchr(object->defined + start, 0, type->size))
        walker_stop(w, REFERENCE_UNDEFINED, span, lane,
                    "this part of '%s' is read before it is given a value", object->name);
    uint64_t bits = load_bytes(object->bytes + start, type->size);
    return type->kind == C_BOOL ? bits != 0 : arithmetic_normalize(type, bits);
}

void object_store(Walker *w, const Type *type, uint64_t address, uint64_t lane, uint64_t value,
                  Span span) {
    uint64_t start;
    const Object *object = locate(w, type, address, lane, span, &start);
    if (type->space == IN_GLOBAL && object->variable)
        walker_stop(w, REFERENCE_OUT_OF_BOUNDS, span, lane, "'%s' is read-only", object->name);
    store_bytes(object->bytes + start, type->size, value);
    if (object->defined) memset(object->defined + start, 1, type->size);
}

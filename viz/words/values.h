/* Source variables and registers, lane by lane, as text. */
#pragma once

#include "viz/replay/replay.h"

typedef enum { RADIX_NATURAL, RADIX_HEX, RADIX_DECIMAL, RADIX_FLOAT, RADIX_COUNT } Radix;

typedef struct {
    const char *name;
    const SourceVariable *variable; /* NULL for registers */
    Operand registers;
    Element element;
    bool is_address;
    bool is_mask; /* SGPRs with a bit for each lane */
} Value;

typedef VEC(Value) ValueList;

const char *radix_name(Radix radix);
void value_add_bits(Text *text, Element element, Radix radix, uint64_t bits);
/* How an instruction sees an operand of this type. An integer is signed, unless it matters. */
Element element_of_operand(const OpcodeInfo *info, OperandType type, unsigned dwords);

Value value_of_registers(Arena *arena, const Replay *replay, Operand registers, Element element);
/* The variables that are in scope at the current step, and set in some lane. */
void values_add_variables(Arena *arena, const Replay *replay, ValueList *values);
/* The VGPRs that a step names, destinations first, unless the list has them. */
void values_add_operands(Arena *arena, const Replay *replay, uint32_t step, ValueList *values);
/* The lane mask, other than EXEC, that the current step makes or uses, if there is one. */
void values_add_mask(Arena *arena, const Replay *replay, ValueList *values);

/* False if the lane has no value: the variable is not set, or the register never written. */
bool value_read(const Replay *replay, const Moment *moment, const Value *value, unsigned lane,
                uint64_t *bits);
/* Whether the current step changed it. */
bool value_changed(const Replay *replay, const Value *value, unsigned lane);
/* Whether the launched lanes that have a value all have the same one. */
bool value_is_uniform(const Replay *replay, const Value *value);
/* As it is now; "" if the lane has no value. */
const char *value_text(Arena *arena, const Replay *replay, const Value *value, unsigned lane,
                       Radix radix);

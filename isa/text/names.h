/* Spellings that the reader and the printer share. Each list ends with a NULL name. */
#pragma once

#include "isa/instruction.h"

typedef struct {
    const char *name;
    unsigned index, dwords, targets;
} NamedRegister;

typedef struct {
    const char *name;
    unsigned value;
} NamedValue;

/* A modifier that is a word alone, or "word:N", kept in one byte of Modifiers. */
typedef struct {
    const char *name;
    size_t field;     /* its offset in Modifiers */
    unsigned most;    /* 0 for a word alone */
    unsigned formats; /* a bit for each Format that takes it */
    bool needs_dpp;
} NamedModifier;

/* "word:N", which is the control `first` + N. */
typedef struct {
    const char *name;
    unsigned first, least, most, targets;
} NamedDppControl;

extern const NamedRegister named_registers[];
extern const NamedValue named_hardware_registers[], named_delays[], named_skips[],
    named_relocations[], named_messages[];
extern const NamedModifier named_modifiers[];
extern const NamedDppControl named_dpp_controls[];

/* NULL if the value has no name. */
const char *name_of_value(const NamedValue *names, unsigned value);

/* Finding where code breaks the rules of hazard_rules.c, and what to add so that it keeps them. */
#pragma once

#include "isa/program.h"
#include "lowering/final/hazard_rules.h"

/* For each row of the table, the distance that an instruction lacks on the worst path to it. */
typedef struct {
    uint8_t missing[HAZARD_COUNT];
} Shortfall;

typedef struct {
    uint32_t position; /* of the entry that it goes above */
    Instruction instruction;
} Insertion;

typedef VEC(Insertion) Insertions;

/* hazard_search.c. Both give an item for each entry of the code, and need the labels located. */
/* The code as it stands. */
Shortfall *hazards_measure(Arena *arena, const Program *program);
/* Each cure counts towards the later ones. `excused` may be NULL; what it holds is not made up. */
Cure *hazards_find_cures(Arena *arena, const Program *program, const Shortfall *excused);
/* The instructions of a cure that go above `guarded`, in order. Returns how many there are. */
enum { MOST_CURE_INSTRUCTIONS = 3 };
unsigned cure_instructions(Cure cure, const Instruction *guarded, Instruction *made);

/* hazards.c */
/* The cures as instructions, in order. The program's pc-relative addresses are changed to suit. */
Insertions hazards_plan(Arena *arena, Program *program, const Shortfall *excused);
/* In place, for code that `arena` holds. */
void hazards_insert(Arena *arena, Program *program, const Insertions *insertions);

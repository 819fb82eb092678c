/* A campaign: many programs, on many threads, with what goes wrong sorted into groups. */
#pragma once

#include "cli/fuzz/tester.h"
#include "difftest/generate/generate.h"

typedef struct {
    Tester tester;
    Recipe recipe;
    uint64_t first, count;       /* the programs' numbers */
    uint64_t shard, shard_count; /* of those, every shard_count-th, starting at `shard` */
    uint64_t seconds;            /* 0 for no limit */
    uint64_t threads;
    uint64_t most_kept; /* of each group */
    const char *folder;
    bool reduces, checks, saves_all;
} Plan;

/* Programs that went wrong in the same way. */
typedef struct {
    Outcome outcome;
    const char *signature, *pass; /* `pass` may be NULL */
    uint64_t programs;
    Strings cases; /* the files that were saved */
} Duplicates;

typedef struct {
    uint64_t programs;
    uint64_t outcomes[OUTCOME_COUNT];
    uint64_t constructs[CONSTRUCT_COUNT], passes[64]; /* the programs that exercised each */
    VEC(Duplicates *) groups;
    double seconds;
} Totals;

/* Shows progress and each new failure on standard error. False if the campaign had to stop. */
bool campaign_run(Arena *arena, const Plan *plan, Totals *totals, Diag *diag);

/* summary.c */
const char *outcome_word(Outcome outcome);
void summary_add_text(Text *text, const Plan *plan, const Totals *totals);
void summary_add_json(Text *text, const Plan *plan, const Totals *totals);

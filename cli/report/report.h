/* What `run` and `diff` print, for people and as JSON. */
#pragma once

#include "cli/command.h"
#include "cli/input/job.h"

/* Does one case's work. `remark` may get a sentence for a case that passes. */
typedef bool (*CaseRunner)(Arena *arena, Job *job, RunResult *result, const char **remark,
                           Diag *diag);

extern const OptionSpec report_options[];

/* cases.c: runs every case of every input, reports each, and returns the worst status. */
Status report_cases(Arena *arena, const Options *options, CaseRunner runner);

/* text.c */
void report_launch(Text *text, const Job *job);
void report_buffers(Text *text, const Job *job, uint64_t most_elements);
void report_findings(Text *text, const Job *job, const Findings *findings);
/* divergence.c */
void report_divergence(Text *text, const Job *job, const RunResult *result);
/* cycles.c. The result must have come from the cycle model. */
void report_cycles(Text *text, const Job *job, const RunResult *result);
void report_cycles_json(cJSON *stats, Arena *arena, const Job *job, const RunResult *result);

/* lines.c: what ran, by source line where the code knows its source, else by line of assembly. */
typedef struct {
    Span place;
    bool is_source;
    uint64_t slots, live; /* a slot is one lane of one vector instruction */
    Cycles cycles;
} LineCost;

/* In the order of the code. */
size_t report_cost_by_line(Arena *arena, const Program *program, const RunResult *result,
                           LineCost **costs);

/* json.c. `result` is NULL for a case with an error. */
cJSON *report_json(const Job *job, const RunResult *result, const Diag *diag);

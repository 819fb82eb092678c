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
/* json.c. `result` is NULL for a case with an error. */
cJSON *report_json(const Job *job, const RunResult *result, const Diag *diag);

/* A job is one case, ready to run: its program loaded and its launch built. */
#pragma once

#include "cli/case/case.h"
#include "cli/input/load.h"
#include "cli/options/pass_options.h"

/* The option tables of every command that runs a program. */
#define JOB_OPTIONS program_options, lowering_options, pass_options, launch_options, input_options
extern const OptionSpec input_options[];

/* A case file, or a program alone, which makes one case. */
typedef struct {
    const char *path;
    cJSON *root;
    CaseEntries entries;
    /* Cases that follow one another mostly share their program. */
    Arena program_arena;
    const char *program_key;
    Loaded loaded;
    const Source *standard_input; /* which can be read only once */
    Arena *arena;
} Input;

typedef struct {
    const char *file, *name; /* known even if the job could not be prepared */
    Options options;         /* the program's comments, then the command line */
    const char *own_program; /* the path that the input names, which --program may replace */
    LoadRequest request;
    Loaded loaded;
    const Kernel *kernel;
    Case test;
    const char *explanation; /* of the first finding, for people; may be NULL */
} Job;

/* Lists the cases, or those that --case names. Close the input even if this fails. */
bool input_open(Arena *arena, const char *path, const Options *options, Input *input, Diag *diag);
void input_close(Input *input);
/* For the commands that take one case. */
bool input_check_single(const Input *input, Diag *diag);

/* The job is good until the next one is prepared from the same input. */
bool job_prepare(Arena *arena, Input *input, size_t index, const Options *options, Job *job,
                 Diag *diag);
/* The first half of job_prepare: the program alone. */
bool job_load(Arena *arena, Input *input, size_t index, const Options *options, Job *job,
              Diag *diag);
/* Refuses --disable and its kin where no pass of the lowering ran, since ignoring one would look
 * like a pass that changes nothing. job_prepare does this itself. */
bool job_check_pass_options(const Job *job, Diag *diag);

#include "cli/simulate.h"

#include "cli/terminal/progress.h"
#include "cli/timing/machine_file.h"
#include "sim/check/check.h"

enum { MAX_THREADS = 256 };

const OptionSpec simulation_options[] = {
    {"--fast", NULL, "results only, with no cycle model", 0},
    {"--threads", "N", "with --fast, share out the work-groups (default 1)", 0},
    {"--cus", "N", "compute units for the cycle model (default: the whole chip)",
     OPTION_IN_COMMENT},
    MACHINE_OPTION,
    {"--check", NULL,
     "also look for uninitialized values, missing waits, races and\nbarrier divergence", 0},
    {0},
};

static bool run_job(Arena *arena, const Job *job, RunOptions *run, RunResult *result, Diag *diag) {
    uint64_t threads = 1;
    if (!option_number(&job->options, "--threads", 1, MAX_THREADS, &threads, diag)) return false;
    run->threads = (unsigned)threads;
    Dispatch *dispatch =
        dispatch_load(arena, job->loaded.program, job->kernel, &job->test.launch, LANES_BEST, diag);
    Findings *checked = NEW(arena, Findings);
    if (!dispatch || (option_find(&job->options, "--check") &&
                      !check_attach(arena, dispatch, run, checked, diag)))
        return false;
    progress_watch(&job->test.launch, run);
    if (!run_dispatch(arena, dispatch, run, result, diag)) return false;
    bool finished = !result->findings.count && result->first_wave;
    VEC_FOR(fault, &result->findings) VEC_PUSH(arena, checked, *fault);
    result->findings = *checked;
    if (finished) case_check(arena, &job->test, result->first_wave, &result->findings);
    return true;
}

bool simulate(Arena *arena, const Job *job, RunOptions *run, RunResult *result, Diag *diag) {
    Machine *machine = NEW(arena, Machine);
    if (!machine_from_options(arena, &job->options, job->loaded.program->mode.target, machine,
                              diag))
        return false;
    run->machine = option_find(&job->options, "--fast") ? NULL : machine;
    return run_job(arena, job, run, result, diag);
}

bool simulate_in_order(Arena *arena, const Job *job, RunOptions *run, RunResult *result,
                       Diag *diag) {
    run->machine = NULL;
    return run_job(arena, job, run, result, diag);
}

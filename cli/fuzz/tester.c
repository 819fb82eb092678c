#include "cli/fuzz/tester.h"

#include "cli/object/object.h"
#include "isa/text/read.h"

#include <signal.h>
#include <time.h>

atomic_bool tester_interrupted;

static void interrupt(int number) {
    (void)number;
    atomic_store(&tester_interrupted, true);
}

void tester_catch_interrupts(void) {
    struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

double tester_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static Outcome compile(void *context, Arena *arena, const Sample *sample, Program **program,
                       Diag *diag) {
    const Tester *tester = context;
    CompileRequest request = {.path = sample->path,
                              .text = sample->text,
                              .mode = sample->mode,
                              .options = sample->options,
                              .cancel = &tester_interrupted};
    CompileResult result;
    if (!compiler_run(arena, &tester->compiler, &request, &result, diag))
        return result.status == COMPILE_UNLINKED  ? OUTCOME_UNSUPPORTED
               : result.status >= COMPILE_NOT_RUN ? OUTCOME_STOPPED
                                                  : OUTCOME_CRASH;
    const char *name = arena_printf(arena, "%s (compiled)", sample->path);
    const Source *assembly =
        object_is_elf(result.output, result.output_size)
            ? object_to_assembly(arena, name, result.output, result.output_size,
                                 option_text(tester->options, "--objdump"), diag)
            : source_from_bytes(arena, name, result.output, result.output_size);
    *program = assembly ? assembly_read(arena, assembly, result.mode, diag) : NULL;
    return *program ? OUTCOME_PASS : OUTCOME_UNSUPPORTED;
}

bool tester_init(Arena *arena, const Options *options, Tester *tester, Diag *diag) {
    *tester = (Tester){.options = options};
    if (!option_find(options, "--compiler")) return true;
    tester->subject = (Subject){.compile = compile, .context = tester};
    return compiler_from_options(arena, options, &tester->compiler, diag);
}

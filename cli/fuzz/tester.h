/* What `fuzz` and `reduce` share: the compiler under test, and the files that a failure leaves. */
#pragma once

#include "cli/compiler/compiler.h"
#include "difftest/trial.h"

typedef struct {
    Subject subject;
    Compiler compiler; /* its command is NULL for our own lowering */
    const Options *options;
} Tester;

/* tester.c. The tester must stay where it is. */
bool tester_init(Arena *arena, const Options *options, Tester *tester, Diag *diag);
/* From here on, Ctrl-C and SIGTERM set this and stop the compilers. A second one ends wavesim. */
extern atomic_bool tester_interrupted;
void tester_catch_interrupts(void);
CompileRequest tester_request(const Sample *sample);
bool tester_takes(const Tester *tester, Language language, Diag *diag);
/* Whether it compiles an empty kernel. If not, its command is at fault, and no program is. */
bool tester_can_compile(Arena *arena, const Tester *tester, Language language, Mode mode,
                        Diag *diag);

/* Applies --target and --wave, and leaves open what neither they nor `mode` give. */
bool tester_read_mode(const Options *options, Mode *mode, Diag *diag);
/* For a user's program: works out its language, and its mode and kernel where those are open. */
bool tester_complete(Arena *arena, const Tester *tester, Sample *sample, Diag *diag);
/* reduce_sample, until the time is up or Ctrl-C is pressed. `on_progress` may be NULL. */
void tester_reduce(Arena *arena, const Tester *tester, double seconds,
                   void (*on_progress)(void *context, const Sample *smaller), Sample *sample,
                   Verdict *verdict);

/* blame.c: the pass that a failure points to, or NULL. */
const char *blame_pass(Arena *arena, const Tester *tester, const Sample *sample,
                       const Verdict *verdict);

/* save.c */
/* Makes the folder and its parents, and checks that files can be written there. */
bool save_make_folder(Arena *arena, const char *folder, Diag *diag);
const char *save_path_in(Arena *arena, const char *folder, const char *name);
/* Writes the program, and a case file that expects what its source gives. `stem` is a path without
 * an extension. */
bool save_case(Arena *arena, const char *stem, const Sample *sample, const Launch *expected,
               Diag *diag);
/* The same, with the assembly and a report, which is added to `report` too. */
bool save_failure(Arena *arena, const Tester *tester, const char *stem, const Sample *sample,
                  const Verdict *verdict, const char *pass, Text *report, Diag *diag);

#include "sim/check/check.h"

bool check_attach(Arena *arena, const Dispatch *dispatch, RunOptions *options, Findings *findings,
                  Diag *diag) {
    (void)arena;
    (void)dispatch;
    (void)options;
    (void)findings;
    return diag_error(diag, (Span){0}, "--check is not supported yet");
}

/* Shrinking a failure's program, lanes and inputs, while it fails in the same way and its source
 * keeps a meaning. */
#pragma once

#include "difftest/trial.h"

typedef struct {
    bool (*is_over)(void *context); /* ends the work early; may be NULL */
    void (*on_progress)(void *context, const Sample *smaller); /* may be NULL */
    void *context;
} ReduceHooks;

/* `verdict` is the sample's, and no pass. Both are replaced by the smallest that was found. */
void reduce_sample(Arena *arena, const Subject *subject, ReduceHooks hooks, Sample *sample,
                   Verdict *verdict);

static inline size_t count_lines(const char *text) {
    size_t count = 0;
    for (; *text; text++) count += *text == '\n' || !text[1];
    return count;
}

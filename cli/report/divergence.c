/* What divergence cost, in all and by line. */
#include "cli/report/report.h"

#include <inttypes.h>
#include <stdlib.h>

enum { WORST_LINES = 5, SOURCE_WIDTH = 70 };

typedef struct {
    Span place;
    uint64_t slots, live; /* a slot is one lane of one vector instruction */
} LineCost;

static int compare_waste(const void *a, const void *b) {
    const LineCost *left = a, *right = b;
    uint64_t left_idle = left->slots - left->live, right_idle = right->slots - right->live;
    if (left_idle != right_idle) return left_idle < right_idle ? 1 : -1;
    return (left->place.line > right->place.line) - (left->place.line < right->place.line);
}

/* By source line where the code knows its source, else by line of the assembly. */
static size_t cost_by_line(Arena *arena, const Program *program, const RunResult *result,
                           LineCost **costs) {
    VEC(LineCost) lines = {0};
    Map known = {0};
    for (size_t i = 0; i < program->code.count; i++) {
        const Instruction *instruction = &program->code.items[i];
        if (!result->counts[i].hits || !instruction_uses_lanes(instruction)) continue;
        Span place = instruction->origin.span.line ? instruction->origin.span
                                                   : program_span(program, instruction);
        uintptr_t key[] = {(uintptr_t)place.source, place.line};
        int64_t index = map_get_index(&known, key, sizeof key);
        if (index < 0) {
            index = (int64_t)lines.count;
            map_put_index(arena, &known, key, sizeof key, (uint32_t)index);
            VEC_PUSH(arena, &lines, {.place = place});
        }
        lines.items[index].slots += result->counts[i].hits * program->mode.wave_size;
        lines.items[index].live += result->counts[i].lanes;
    }
    if (lines.count) qsort(lines.items, lines.count, sizeof(LineCost), compare_waste);
    *costs = lines.items;
    return lines.count;
}

void report_divergence(Text *text, const Job *job, const RunResult *result) {
    const RunStats *stats = &result->stats;
    unsigned wave_size = job->loaded.program->mode.wave_size;
    text_printf(text,
                "\n%" PRIu64 " wave%s ran %" PRIu64 " instruction%s, of which %" PRIu64
                " wrote EXEC\n",
                stats->waves, plural(stats->waves), stats->instructions,
                plural(stats->instructions), stats->exec_writes);
    text_printf(
        text,
        "lane utilization %.1f%%: a vector instruction had %.1f of %u lanes live, on average\n",
        100 * stats->utilization, stats->utilization * wave_size, wave_size);
    uint64_t idle = stats->vector_instructions * wave_size - stats->live_lanes;
    if (!idle) return;
    LineCost *costs;
    size_t count = cost_by_line(text->arena, job->loaded.program, result, &costs);
    text_add(text, "\nwhere lanes sat idle\n   share  utilization   line\n");
    for (size_t i = 0; i < MIN(count, WORST_LINES) && costs[i].live < costs[i].slots; i++) {
        const LineCost *cost = &costs[i];
        text_printf(text, "  %5.1f%%       %5.1f%%  %5u  ",
                    100 * (double)(cost->slots - cost->live) / (double)idle,
                    100 * (double)cost->live / (double)cost->slots, cost->place.line);
        source_add_line(text, cost->place.source, cost->place.line, SOURCE_WIDTH);
        text_add_char(text, '\n');
    }
}

/* What divergence cost, in all and by line. */
#include "cli/report/report.h"

#include <inttypes.h>
#include <stdlib.h>

enum { WORST_LINES = 5, SOURCE_WIDTH = 70 };

static int compare_waste(const void *a, const void *b) {
    const LineCost *left = a, *right = b;
    uint64_t left_idle = left->slots - left->live, right_idle = right->slots - right->live;
    if (left_idle != right_idle) return left_idle < right_idle ? 1 : -1;
    return (left->place.line > right->place.line) - (left->place.line < right->place.line);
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
    size_t count = report_cost_by_line(text->arena, job->loaded.program, result, &costs);
    qsort(costs, count, sizeof(LineCost), compare_waste);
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

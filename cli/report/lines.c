/* Summing a run by line. */
#include "cli/report/report.h"

size_t report_cost_by_line(Arena *arena, const Program *program, const RunResult *result,
                           LineCost **costs) {
    VEC(LineCost) lines = {0};
    Map known = {0};
    VEC_RESERVE(arena, &lines, 1);
    for (size_t i = 0; i < program->code.count; i++) {
        const Instruction *instruction = &program->code.items[i];
        if (!result->counts[i].hits) continue;
        bool is_source = instruction->origin.span.line;
        Span place = is_source ? instruction->origin.span : program_span(program, instruction);
        uintptr_t key[] = {(uintptr_t)place.source, place.line};
        int64_t index = map_get_index(&known, key, sizeof key);
        if (index < 0) {
            index = (int64_t)lines.count;
            map_put_index(arena, &known, key, sizeof key, (uint32_t)index);
            VEC_PUSH(arena, &lines, {.place = place, .is_source = is_source});
        }
        LineCost *cost = &lines.items[index];
        if (result->timing) cycles_add(&cost->cycles, &result->timing->by_instruction[i]);
        if (!instruction_uses_lanes(instruction)) continue;
        cost->slots += result->counts[i].hits * program->mode.wave_size;
        cost->live += result->counts[i].lanes;
    }
    *costs = lines.items;
    return lines.count;
}

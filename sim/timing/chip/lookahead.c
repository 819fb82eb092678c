#include "sim/timing/chip/lookahead.h"

#include "sim/engine/engine.h"
#include "sim/timing/issue/pipeline.h"

void lookahead_fill(Lookahead *lookahead, Wave *wave, const TimedOp *ops, Tally *tallies) {
    /* The step limit is left for the scheduler to find. */
    uint64_t room = MIN(wave->dispatch->launch->max_steps - wave->steps, LOOKAHEAD_STEPS);
    StepRecord record;
    record.exec = 0;
    uint64_t lanes = 0;
    unsigned count = 0, live_halves = 0;
    while (count < room && wave->state == WAVE_RUNNING && ops[wave->pc->index].is_private) {
        uint32_t index = wave->pc->index;
        if (record.exec != wave_exec(wave)) {
            record.exec = wave_exec(wave);
            lanes = count_bits(record.exec);
            live_halves = count_live_halves(record.exec);
        }
        tallies[index].hits++, tallies[index].lanes += lanes;
        tallies[index + 1].hits--, tallies[index + 1].lanes -= lanes;
        wave_step(wave, &record);
        lookahead->steps[count++] = (PathStep){index, live_halves, record.taken};
    }
    lookahead->steps[count] = (PathStep){.index = wave->pc->index};
    lookahead->next = 0, lookahead->end = (uint8_t)count;
}

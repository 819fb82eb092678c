/* `barrier-divergence`: every work-item of a group must come to the same barrier. The hardware
 * counts only waves, and lets lanes that are off and waves that have ended pass unnoticed. */
#include "sim/check/checker.h"

#include <inttypes.h>

static uint64_t absent_lanes(const GroupCheck *state, const Group *group, unsigned index,
                             const Instruction *barrier) {
    const Wave *wave = group->waves[index];
    bool is_there = wave->state != WAVE_ENDED && state->waves[index].barrier == barrier;
    return wave->launched & ~(is_there ? wave_exec(wave) : 0);
}

static void report_absent(Checker *checker, const GroupCheck *state, const Group *group,
                          unsigned present, unsigned absent) {
    const Instruction *barrier = state->waves[present].barrier;
    const Wave *wave = group->waves[absent];
    uint64_t lanes = absent_lanes(state, group, absent, barrier);
    bool is_there = wave->state != WAVE_ENDED && state->waves[absent].barrier == barrier;
    Text text = report_start(checker, wave->number, lanes);
    if (is_there) text_add(&text, "these are off when the wave comes to the barrier");
    else {
        text_printf(&text, "these never come to the barrier at which wave %" PRIu64 " waits: ",
                    group->waves[present]->number);
        text_add(&text, wave->state == WAVE_ENDED ? "their wave has ended" : "they wait at ");
        if (wave->state != WAVE_ENDED)
            report_add_instruction(&text, checker, state->waves[absent].barrier);
    }
    unsigned missing = 0, all = 0;
    for (unsigned i = 0; i < group->wave_count; i++) {
        missing += count_bits(absent_lanes(state, group, i, barrier));
        all += count_bits(group->waves[i]->launched);
    }
    text_printf(&text, "; it lacks %u of the work-group's %u work-items", missing, all);
    /* The place of a finding must be a step that was made. */
    unsigned witness = is_there ? absent : present;
    report_finding(checker, (Finding){.kind = FINDING_BARRIER_DIVERGENCE,
                                      .message = text_string(&text),
                                      .instruction = barrier,
                                      .wave = group->waves[witness]->number,
                                      .step = state->waves[witness].barrier_step,
                                      .lanes = is_there ? lanes : 0});
}

void barriers_check(Checker *checker, const GroupCheck *state, const Group *group) {
    unsigned present = 0;
    while (present < group->wave_count &&
           (group->waves[present]->state == WAVE_ENDED || !wave_exec(group->waves[present])))
        present++;
    /* Waves that run an arm with no lane live bring no work-item to its barrier. */
    if (present == group->wave_count) return;
    const Instruction *barrier = state->waves[present].barrier;
    for (unsigned i = 0; i < group->wave_count; i++)
        if (absent_lanes(state, group, i, barrier) &&
            report_is_due(checker, barrier, FINDING_BARRIER_DIVERGENCE))
            report_absent(checker, state, group, present, i);
}

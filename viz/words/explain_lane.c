/* Why a lane is on or off. */
#include "viz/words/explain.h"

#include "isa/text/print.h"
#include "viz/replay/query.h"

static void add_place(Text *text, const Replay *replay, uint32_t step, bool wants_instruction) {
    const Instruction *instruction = replay_instruction(replay, step);
    if (wants_instruction) {
        text_add(text, " by ");
        opcode_add_name(text, instruction->opcode, replay->dispatch.program->mode.target);
    }
    if (instruction->origin.span.line)
        text_printf(text, " on line %u", instruction->origin.span.line);
    else text_printf(text, " on assembly line %u", instruction->line);
}

static void add_holder(Text *text, const Replay *replay, unsigned lane) {
    MaskStack stack = mask_stack(text->arena, replay);
    VEC_FOR(level, &stack) {
        if (!(level->lanes >> lane & 1) || !level->holder.kind) continue;
        text_add(text, " Its bit is kept in ");
        print_register(text, replay->dispatch.program->mode.target, level->holder);
        text_add(text, ".");
    }
}

static void explain_parking(Text *text, const Replay *replay, unsigned lane) {
    Parking parking = replay->now.lanes->parked[lane];
    text_printf(text, "Lane %u is off: %s", lane, lane_state_info(parking.state)->reason);
    if (parking.state == LANE_UNLAUNCHED) {
        text_add(text, ", since its work-group has too few work-items to fill this wave.");
        return;
    }
    if (parking.state != LANE_EDITED)
        add_place(text, replay, parking.step, parking.state == LANE_OFF);
    uint32_t iteration = parking.state == LANE_EDITED ? 0 : find_iteration(replay, parking.step);
    if (iteration) text_printf(text, " in iteration %u", iteration);
    text_printf(text, " (since step %u).", parking.step);
    add_holder(text, replay, lane);
    uint32_t resumption = find_resumption(replay, 1ULL << lane);
    if (resumption == NO_STEP) {
        text_add(text, replay->cut_short ? " It does not resume within the recording."
                                         : " It never resumes.");
        return;
    }
    text_printf(text, " It resumes at step %u,", resumption);
    add_place(text, replay, resumption, false);
    text_add(text, ".");
}

void explain_lane(Text *text, const Replay *replay, unsigned lane) {
    LaneState state = lanes_state(replay->now.lanes, lane);
    if (!lane_state_is_on(state)) {
        explain_parking(text, replay, lane);
        return;
    }
    if (state != LANE_LIVE) {
        text_printf(text, "Lane %u is in EXEC, but %s.", lane, lane_state_info(state)->reason);
        return;
    }
    uint32_t stop = find_stop(replay, lane);
    text_printf(text, "Lane %u is live", lane);
    if (stop == NO_STEP) text_add(text, replay->cut_short ? "" : ", and stays so to the end");
    else {
        text_printf(text, ". It next stops at step %u,", stop);
        add_place(text, replay, stop, false);
    }
    text_add(text, ".");
}

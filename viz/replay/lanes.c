#include "viz/replay/lanes.h"

#include "base/bits.h"

_Static_assert(LANE_STATE_COUNT <= 1 << STATE_BITS, "a Phase holds every state");

static const LaneStateInfo states[LANE_STATE_COUNT] = {
    [LANE_LIVE] = {"#", "live", ""},
    [LANE_HELPER] = {"h", "helper", "it only helps the other lanes of its quad"},
    [LANE_BORROWED] = {"w", "whole wave", "it is only lent to code that needs the whole wave"},
    [LANE_STRAY] = {"!", "no work-item", "it was never launched, and has no work-item"},
    [LANE_AWAITS_ELSE] = {"e", "awaiting else", "it waits for the else of the branch"},
    [LANE_AWAITS_JOIN] = {"j", "awaiting join", "it waits for the join after the branch"},
    [LANE_CONTINUED] = {"C", "continued", "it took the continue"},
    [LANE_BROKE] = {"B", "broke out", "it took the break"},
    [LANE_LEFT_LOOP] = {"L", "loop ended", "it failed the loop's test"},
    [LANE_RETURNED] = {"R", "returned", "it returned"},
    [LANE_KILLED] = {"K", "killed", "it was killed"},
    [LANE_DEMOTED] = {"D", "demoted", "it was demoted, and helpers were turned off"},
    [LANE_QUEUED] = {"q", "queued", "its operand differs, so it waits its turn in the waterfall"},
    [LANE_SERVED] = {"s", "served", "it has had its turn in the waterfall"},
    [LANE_EDITED] = {"X", "edited", "you cleared its EXEC bit"},
    [LANE_OFF] = {"?", "off", "its bit was cleared"},
    [LANE_UNLAUNCHED] = {"·", "never launched", "it was never launched"},
};

const LaneStateInfo *lane_state_info(LaneState state) {
    return &states[state];
}

void lanes_start(Lanes *lanes, uint64_t launched, uint64_t exec) {
    *lanes = (Lanes){.exec = exec, .launched = launched, .strays = exec & ~launched};
    for (unsigned lane = 0; lane < MAX_WAVE_SIZE; lane++)
        lanes->parked[lane].state = launched >> lane & 1 ? LANE_OFF : LANE_UNLAUNCHED;
}

/* Two idioms show their role without any annotation. */
static Role role_of(const Instruction *instruction) {
    if (instruction->origin.role) return instruction->origin.role;
    Opcode opcode = instruction->opcode;
    if (opcode == OP_s_wqm_b32 || opcode == OP_s_wqm_b64) return ROLE_WHOLE_QUAD;
    bool takes_all_ones = instruction->src[0].kind == OPERAND_CONSTANT &&
                          (uint32_t)instruction->src[0].value == UINT32_MAX;
    return takes_all_ones && (opcode == OP_s_or_saveexec_b32 || opcode == OP_s_or_saveexec_b64)
               ? ROLE_WHOLE_WAVE
               : ROLE_NONE;
}

static LaneState reason_for(const Outline *outline, const Instruction *instruction, Role role) {
    const Construct *construct = outline_construct(outline, instruction);
    switch (role) {
    case ROLE_IF: return construct && construct->has_else ? LANE_AWAITS_ELSE : LANE_AWAITS_JOIN;
    case ROLE_ELSE: return LANE_AWAITS_JOIN;
    case ROLE_LOOP:
    case ROLE_LOOP_TEST: return LANE_LEFT_LOOP;
    case ROLE_BREAK: return LANE_BROKE;
    case ROLE_CONTINUE: return LANE_CONTINUED;
    case ROLE_RETURN: return LANE_RETURNED;
    case ROLE_KILL: return LANE_KILLED;
    case ROLE_DEMOTE: return LANE_DEMOTED;
    case ROLE_WATERFALL: return LANE_QUEUED;
    case ROLE_WATERFALL_NEXT: return LANE_SERVED;
    default: return LANE_OFF;
    }
}

static void set_exec(Lanes *lanes, uint64_t exec) {
    lanes->exec = exec;
    lanes->borrowed &= exec;
    lanes->strays = exec & ~(lanes->launched | lanes->borrowed | lanes->helpers);
}

void lanes_follow(Lanes *lanes, const Outline *outline, uint32_t instruction, uint32_t step,
                  uint64_t exec) {
    const Instruction *cause = &outline->program->code.items[instruction];
    Role role = role_of(cause);
    uint64_t cleared = lanes->exec & ~exec, woken = exec & ~lanes->exec;
    Parking parking = {step, instruction, (uint8_t)reason_for(outline, cause, role)};
    bool ends_help = role == ROLE_EXACT || role == ROLE_NONE;
    FOR_LANES(lane, cleared & ~(lanes->borrowed | lanes->strays)) {
        lanes->parked[lane] = parking;
        if (lanes->demoted >> lane & 1 && role == ROLE_EXACT)
            lanes->parked[lane].state = LANE_DEMOTED;
        else if (lanes->helpers >> lane & 1 && ends_help)
            lanes->parked[lane] = lanes->before_helping[lane];
    }
    if (ends_help) lanes->helpers &= ~cleared;
    if (role == ROLE_WHOLE_QUAD) {
        FOR_LANES(lane, woken) lanes->before_helping[lane] = lanes->parked[lane];
        lanes->helpers |= woken;
    }
    if (role == ROLE_WHOLE_WAVE) lanes->borrowed |= woken;
    set_exec(lanes, exec);
}

void lanes_edit(Lanes *lanes, uint32_t instruction, uint32_t step, uint64_t exec) {
    FOR_LANES(lane, lanes->exec & lanes->launched & ~exec)
        lanes->parked[lane] = (Parking){step, instruction, LANE_EDITED};
    set_exec(lanes, exec);
}

LaneState lanes_state(const Lanes *lanes, unsigned lane) {
    if (!(lanes->exec >> lane & 1)) return lanes->parked[lane].state;
    if (lanes->borrowed >> lane & 1) return LANE_BORROWED;
    if (lanes->strays >> lane & 1) return LANE_STRAY;
    return (lanes->helpers | lanes->demoted) >> lane & 1 ? LANE_HELPER : LANE_LIVE;
}

Phase lanes_phase(const Lanes *lanes, unsigned wave_size, uint32_t first_step) {
    Phase phase = {.exec = lanes->exec, .first_step = first_step};
    uint64_t simply_live =
        lanes->exec & ~(lanes->borrowed | lanes->strays | lanes->helpers | lanes->demoted);
    FOR_LANES(lane, low_bits(wave_size) & ~simply_live) {
        uint64_t state = lanes_state(lanes, (unsigned)lane);
        for (unsigned i = 0; i < STATE_BITS; i++) phase.planes[i] |= (state >> i & 1) << lane;
    }
    return phase;
}

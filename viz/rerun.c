/* The actions that run the launch again: another wave, mode or lesson, an edit, a saved file. */
#include "viz/view.h"

#include <inttypes.h>
#include <stdio.h>

static Score score_of(const Session *session) {
    if (!session) return (Score){0};
    const RunResult *result = &session->result;
    return (Score){true, result->stats, result->timing ? result->timing->cycles : 0,
                   result->findings.count ? finding_kind_name(result->findings.items[0].kind)
                                          : NULL};
}

static void score_lesson(View *view) {
    Setup setup = view->setup;
    Arena scratch = {0};
    view->scores[setup.is_fixed] = score_of(view->session);
    setup.is_fixed = !setup.is_fixed;
    setup.wave = 0;
    Session *other = session_open(&view->host, &setup, &(Edits){0}, &(Text){.arena = &scratch});
    view->scores[setup.is_fixed] = score_of(other);
    session_close(other);
    arena_free(&scratch);
}

static bool replace_session(View *view, Setup setup, const Edits *edits) {
    text_truncate(&view->error, 0);
    view->playing = 0;
    Session *session = session_open(&view->host, &setup, edits, &view->error);
    if (!session) {
        view_reveal_code(view); /* the error takes some of its room */
        return false;
    }
    session_close(view->session);
    view->session = session;
    view->edits = *edits;
    view->setup = setup;
    view->setup.wave = session->replay.wave_number;
    view->setup.wave_unit = session->subject.program->mode.wave_size;
    view->lane %= view->setup.wave_unit;
    view->finding = 0;
    view->hover = (Hit){0};
    if (view->area >= (int64_t)session->replay.pages.areas.count) view->area = -1;
    if (setup.lesson) score_lesson(view);
    return true;
}

bool view_open(View *view, Setup setup) {
    if (!replace_session(view, setup, &(Edits){0})) return false;
    view->breakpoints.count = 0;
    view->cursor.in_source = view->session->outline.source != NULL;
    view->zoom = (Zoom){0};
    view->area = -1;
    view->shows_menu = false;
    memset(view->scrolls, 0, sizeof view->scrolls);
    view_seek(view, 0);
    return true;
}

bool view_open_lesson(View *view, unsigned number, bool is_fixed) {
    const Lesson *lesson = &view->lessons.items[number - 1];
    if (!view_open(view, (Setup){lesson, is_fixed, view->setup.mode,
                                 .wave = lesson->waves[is_fixed], .wave_unit = 32}))
        return false;
    view->shows_answer = is_fixed;
    view->menu_card = number - 1;
    view->lane = 0;
    return true;
}

/* Other code, or another wave, has other steps. The same visit to the same line is the nearest
 * thing to the same place. */
static void rerun_in_place(View *view, Setup setup, bool keeps_code) {
    const Replay *replay = &view->session->replay;
    uint32_t line = keeps_code ? 0 : replay_line(replay, replay->step), visits = 0, found = 0;
    Place place = {line != 0, line ? line : replay_instruction(replay, replay->step)->line};
    for (uint32_t step = 0; step <= replay->step; step++)
        visits += step_reaches(replay, step, place);
    if (!replace_session(view, setup, &(Edits){0})) return;
    replay = &view->session->replay;
    for (uint32_t step = 0; step <= replay_last(replay) && visits; step++)
        if (step_reaches(replay, step, place)) {
            found = step;
            visits--;
        }
    size_t kept = 0;
    VEC_FOR(breakpoint, &view->breakpoints)
        if (keeps_code || breakpoint->in_source || !replay->outline->source)
            view->breakpoints.items[kept++] = *breakpoint;
    view->breakpoints.count = kept;
    view->zoom = (Zoom){0};
    view_seek(view, found);
}

bool view_reload(View *view) {
    if (!view->session || view->setup.lesson || !view->host.has_changed ||
        !view->host.has_changed(view->host.context))
        return false;
    rerun_in_place(view, view->setup, false);
    if (view->error.length) return true;
    if (view->session->result.findings.count) view_show_finding(view, 0);
    if (!view->notice.length) view_notify(view, "Reloaded %s.", view->session->subject.name);
    return true;
}

static void pick_wave(View *view, uint64_t wave) {
    Setup setup = view->setup;
    setup.wave = wave;
    setup.wave_unit = 0;
    if (wave != view->setup.wave) rerun_in_place(view, setup, true);
}

static void step_wave(View *view, Direction direction) {
    uint64_t wave = view->setup.wave, count = view->session->wave_count;
    do wave = (wave + count + (uint64_t)(int64_t)direction) % count;
    while (!session_has_wave(view->session, wave));
    if (wave == view->setup.wave) view_notify(view, "The launch has only this wave.");
    pick_wave(view, wave);
}

void view_show_finding(View *view, size_t index) {
    Spot spot;
    view->finding = index;
    if (!session_locate(view->session, &view->host, &view->setup,
                        &view->session->result.findings.items[index], &spot)) {
        view_notify(view, "No instruction is to blame: nothing wrote the wrong value.");
        return;
    }
    if (spot.wave != view->setup.wave && view->edits.count) {
        view_notify(view, "That is in wave %" PRIu64 ", and your edits are to this wave.",
                    spot.wave);
        return;
    }
    pick_wave(view, spot.wave);
    if (spot.wave != view->setup.wave) return;
    view->finding = index;
    view->lane = spot.lane;
    view_seek(view, spot.step);
}

static void rerun_with(View *view, const Edits *edits, uint32_t step) {
    if (replace_session(view, view->setup, edits)) view_seek(view, step);
}

/* What follows an edit is another future, so later edits go. */
static void add_edit(View *view, Operand registers, uint64_t value) {
    uint32_t step = view->session->replay.step;
    Edits edits = {0};
    VEC_FOR(edit, &view->edits)
        if (edit->step <= step) VEC_PUSH(&view->arena, &edits, *edit);
    VEC_PUSH(&view->arena, &edits, {step, registers, view->lane, value});
    rerun_with(view, &edits, step);
}

void view_edit(View *view, const char *assignment) {
    char name[PROMPT_BYTES], number[PROMPT_BYTES], extra;
    Operand registers;
    uint64_t value;
    if (sscanf(assignment, " %63[^= ] = %63s %c", name, number, &extra) != 2) {
        view_notify(view, "Write an edit as REGISTER = VALUE, such as v2 = 7 or s4 = 0xff.");
        return;
    }
    if (!view_find_register(view, name, &registers)) return;
    bool is_wide = registers.dwords == 2, is_float = strpbrk(number, ".n");
    const char *problem = element_parse(is_float ? (is_wide ? ELEMENT_DOUBLE : ELEMENT_FLOAT)
                                                 : (is_wide ? ELEMENT_ULONG : ELEMENT_UINT),
                                        number, &value);
    if (problem) view_notify(view, "'%s' %s.", number, problem);
    else add_edit(view, registers, value);
}

static void switch_mode(View *view, Action action, Direction direction) {
    const Subject *subject = &view->session->subject;
    Mode mode = subject->program->mode;
    Setup setup = view->setup;
    if (action == ACTION_TARGET) {
        setup.mode.target = target_get((mode.target->id + TARGET_COUNT + direction) % TARGET_COUNT);
    } else if (action == ACTION_WAVE_SIZE && mode.target->has_wave32) {
        setup.mode.wave_size = mode.wave_size == 32 ? 64 : 32;
    } else if (action == ACTION_LEVEL && subject->has_levels) {
        setup.level = string_equal(subject->maker, "-O0") ? LEVEL_O2 : LEVEL_O0;
    } else {
        if (action == ACTION_LEVEL)
            view_notify(view, "Only wavesim's own lowering has -O0 and -O2.");
        else view_notify(view, "%s has only 64-lane waves.", mode.target->name);
        return;
    }
    rerun_in_place(view, setup, false);
}

static void undo_edit(View *view) {
    Edits edits = view->edits;
    if (edits.count) rerun_with(view, &edits, edits.items[--edits.count].step);
    else view_notify(view, "There is no edit to take back.");
}

static void next_finding(View *view) {
    const Findings *findings = &view->session->result.findings;
    if (!findings->count) {
        view_notify(view, "Nothing was found wrong with this run.");
        return;
    }
    /* The first press goes to the finding on show; once there, to the next. */
    uint64_t wave = view->setup.wave, step = view->session->replay.step;
    size_t count = findings->count;
    view_show_finding(view, view->finding);
    if (count > 1 && wave == view->setup.wave && step == view->session->replay.step)
        view_show_finding(view, (view->finding + 1) % count);
}

void view_rerun(View *view, Action action, int64_t argument) {
    Direction direction = argument < 0 ? BACKWARD : FORWARD;
    const Wave *wave = view->session->replay.now.wave;
    Setup setup = view->setup;
    size_t lessons = view->lessons.count;
    switch (action) {
    case ACTION_WAVE: step_wave(view, direction); break;
    case ACTION_PICK_WAVE: pick_wave(view, (uint64_t)argument); break;
    case ACTION_WAVE_SIZE:
    case ACTION_TARGET:
    case ACTION_LEVEL: switch_mode(view, action, direction); break;
    case ACTION_FLIP:
        add_edit(view, sgpr(REG_EXEC, wave->size / 32), wave_exec(wave) ^ 1ULL << view->lane);
        break;
    case ACTION_UNDO: undo_edit(view); break;
    case ACTION_FINDING: next_finding(view); break;
    case ACTION_FIX:
        setup.is_fixed = !setup.is_fixed;
        if (!setup.lesson) break;
        setup.wave = setup.lesson->waves[setup.is_fixed];
        setup.wave_unit = 32;
        if (view_open(view, setup)) view->shows_answer = true;
        break;
    case ACTION_LESSON:
        if (setup.lesson)
            view_open_lesson(
                view, (unsigned)((setup.lesson->number - 1 + lessons + direction) % lessons) + 1,
                false);
        break;
    default: break;
    }
}

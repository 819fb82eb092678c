/* The actions that move through a recording, or change how it is shown. */
#include "viz/view.h"

#include "isa/text/print.h"
#include "isa/text/read.h"

#include <stdio.h>

enum {
    FEWEST_TIMELINE_STEPS = 6,
    SCROLL_PAGE_ROWS = 8,
    FASTEST_PLAY = 20,
    USUAL_PLAY = 320,
    SLOWEST_PLAY = 2560,
    FEWEST_SIMD_CYCLES = 32,
    USUAL_SIMD_CYCLES = 256,
    MOST_SIMD_CYCLES = 1 << 16,
};

void view_init(View *view, Host host) {
    *view = (View){.host = host,
                   .area = -1,
                   .simd_cycles = USUAL_SIMD_CYCLES,
                   .play_milliseconds = USUAL_PLAY};
    view->error.arena = view->notice.arena = &view->arena;
    view->lessons = lessons_load(&view->arena);
}

void view_free(View *view) {
    session_close(view->session);
    arena_free(&view->arena);
}

const char *pane_name(Pane pane) {
    static const char *const names[] = {"timeline", "values", "memory", "simd"};
    return names[pane];
}

void view_notify(View *view, const char *format, ...) {
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    text_truncate(&view->notice, 0);
    text_add(&view->notice, line);
}

void view_reveal_code(View *view) {
    view->scrolls[SCROLL_SOURCE].follows = view->scrolls[SCROLL_ASSEMBLY].follows = true;
}

void view_seek(View *view, uint64_t step) {
    Replay *replay = &view->session->replay;
    replay_seek(replay, (uint32_t)MIN(step, replay_last(replay)));
    view_reveal_code(view);
    view->scrolls[SCROLL_PANE].follows = view->pane == PANE_MEMORY;
    view->zoom.follows = true;
    view->cursor.line = 0;
}

void view_tick(View *view) {
    const Replay *replay = &view->session->replay;
    uint32_t step = replay->step + (uint32_t)view->playing;
    if (step > replay_last(replay)) {
        view->playing = 0;
        return;
    }
    view_seek(view, step);
    for (size_t i = 0; i < view->breakpoints.count; i++)
        if (step_reaches(replay, step, view->breakpoints.items[i])) view->playing = 0;
}

void view_zoom(View *view, double factor, double around) {
    Zoom *zoom = &view->zoom;
    double whole = (double)view->session->replay.steps.count;
    double old = zoom->span ? zoom->span : whole, span = MAX(old * factor, FEWEST_TIMELINE_STEPS);
    *zoom = span >= whole ? (Zoom){0}
                          : (Zoom){around - (around - zoom->first) * span / old, span, false};
}

static size_t find_breakpoint(const View *view, Place place) {
    size_t i = 0;
    while (i < view->breakpoints.count && (view->breakpoints.items[i].line != place.line ||
                                           view->breakpoints.items[i].in_source != place.in_source))
        i++;
    return i;
}

bool view_has_breakpoint(const View *view, Place place) {
    return find_breakpoint(view, place) < view->breakpoints.count;
}

static void toggle_breakpoint(View *view, Place place) {
    size_t index = find_breakpoint(view, place);
    if (index == view->breakpoints.count) VEC_PUSH(&view->arena, &view->breakpoints, place);
    else view->breakpoints.items[index] = view->breakpoints.items[--view->breakpoints.count];
}

/* Until the user moves it, the cursor is on the current step. */
static Place cursor_place(const View *view) {
    const Replay *replay = &view->session->replay;
    if (view->cursor.line) return view->cursor;
    uint32_t line = view->cursor.in_source ? replay_line(replay, replay->step) : 0;
    return line ? (Place){true, line}
                : (Place){false, replay_instruction(replay, replay->step)->line};
}

/* To the nearest line in that direction that has code. */
static void move_cursor(View *view, Direction direction) {
    const Outline *outline = &view->session->outline;
    Place place = cursor_place(view);
    int64_t nearest = 0;
    VEC_FOR(index, &outline->rows) {
        const Instruction *instruction = &outline->program->code.items[*index];
        uint32_t line = place.in_source ? outline->line_of[*index] : instruction->line;
        int64_t distance = ((int64_t)line - place.line) * direction;
        if (line && !instruction_is_note(instruction) && distance > 0 &&
            (!nearest || distance < nearest))
            nearest = distance;
    }
    view->cursor = (Place){place.in_source, (uint32_t)(place.line + nearest * direction)};
    view_reveal_code(view);
}

static void go(View *view, uint32_t step, const char *otherwise) {
    if (step == NO_STEP) view_notify(view, "%s", otherwise);
    else view_seek(view, step);
}

bool view_find_register(View *view, const char *name, Operand *registers) {
    const Dispatch *dispatch = &view->session->replay.dispatch;
    *registers = sgpr(REG_SCC, 1);
    if ((string_equal(name, "scc") ||
         assembly_read_register(name, dispatch->program->mode, registers)) &&
        registers->dwords <= 2 && !operand_is_sgpr(*registers, REG_NULL) &&
        registers->index + registers->dwords <=
            (registers->kind == OPERAND_VGPR ? dispatch->vgpr_count : dispatch->sgpr_count))
        return true;
    view_notify(view, "'%s' is not a register, or a pair, that this program has.", name);
    return false;
}

void view_seek_write(View *view, const char *name, Direction direction) {
    Operand registers;
    if (view_find_register(view, name, &registers))
        go(view, find_write(&view->session->replay, registers, view->lane, direction),
           "Nothing writes it that way.");
}

static void go_or_end(View *view, uint32_t step, Direction direction) {
    view_seek(view, step != NO_STEP ? step : direction == FORWARD ? UINT64_MAX : 0);
}

static bool move(View *view, Action action, int64_t argument) {
    const Replay *replay = &view->session->replay;
    Direction direction = argument < 0 ? BACKWARD : FORWARD;
    Place cursor = cursor_place(view);
    bool was_playing = view->playing;
    switch (action) {
    case ACTION_STEP: go_or_end(view, replay->step + (uint32_t)direction, direction); break;
    case ACTION_LINE: go_or_end(view, find_line_change(replay, direction), direction); break;
    case ACTION_EXEC_CHANGE:
        go(view, find_exec_change(replay, direction), "EXEC does not change again that way.");
        break;
    case ACTION_JOIN:
        go(view, find_join(replay, direction), "No lane is waiting to rejoin.");
        break;
    case ACTION_RUN:
        if (!was_playing)
            go_or_end(
                view,
                find_place(replay, view->breakpoints.items, view->breakpoints.count, direction),
                direction);
        break;
    case ACTION_RUN_TO_CURSOR:
        go(view, find_place(replay, &cursor, 1, direction),
           "The wave does not reach that line that way.");
        break;
    case ACTION_END: go_or_end(view, NO_STEP, direction); break;
    case ACTION_WHY:
        go(view, find_stop(replay, view->lane),
           replay->now.lanes->launched >> view->lane & 1 ? "This lane does not stop again."
                                                         : "This lane was never launched.");
        break;
    case ACTION_SEEK: view_seek(view, (uint64_t)argument); break;
    case ACTION_PLAY:
        if (!was_playing && direction == FORWARD && replay->step == replay_last(replay))
            view_seek(view, 0);
        view->playing = was_playing ? 0 : direction;
        return true;
    default: return false;
    }
    view->playing = 0;
    return true;
}

static void ask(View *view, Prompt prompt) {
    view->prompt = prompt;
    view->typed[0] = '\0';
    view->playing = 0;
}

static void ask_about(View *view, Prompt prompt, Operand registers) {
    Arena scratch = {0};
    Text name = {.arena = &scratch};
    ask(view, prompt);
    if (operand_is_register(registers)) {
        registers.dwords = MIN(registers.dwords, 2);
        print_register(&name, view->session->subject.program->mode.target, registers);
        snprintf(view->typed, sizeof view->typed, "%s%s", text_string(&name),
                 prompt == PROMPT_EDIT ? " = " : "");
    }
    arena_free(&scratch);
}

/* Going back, it offers one of the instruction's sources: for a store, the data. */
static void ask_write(View *view, Direction direction) {
    const Replay *replay = &view->session->replay;
    const Instruction *instruction = replay_instruction(replay, replay->step);
    Operand offered = instruction->dst[0];
    for (unsigned i = 0; direction == BACKWARD && i <= SRC_DATA; i++)
        if (operand_is_register(instruction->src[i]) &&
            !operand_is_sgpr(instruction->src[i], REG_EXEC))
            offered = instruction->src[i];
    ask_about(view, direction == FORWARD ? PROMPT_NEXT_WRITE : PROMPT_LAST_WRITE, offered);
}

static void show_pane(View *view, Pane pane) {
    view->pane = pane;
    view->scrolls[SCROLL_PANE] = (Scroll){0, pane == PANE_MEMORY};
}

/* After the last area comes following the wave again. */
static void step_area(View *view, Direction direction) {
    const Pages *pages = &view->session->replay.pages;
    int64_t count = (int64_t)pages->areas.count;
    do view->area = (view->area + 1 + direction + count + 1) % (count + 1) - 1;
    while (view->area >= 0 && !pages->areas.items[view->area].size);
    show_pane(view, PANE_MEMORY);
}

static void zoom_pane(View *view, Direction direction) {
    if (view->pane == PANE_SIMD) {
        view->simd_cycles = direction == FORWARD ? MAX(view->simd_cycles / 2, FEWEST_SIMD_CYCLES)
                                                 : MIN(view->simd_cycles * 2, MOST_SIMD_CYCLES);
        return;
    }
    view->pane = PANE_TIMELINE;
    view_zoom(view, direction == FORWARD ? 0.5 : 2, view->session->replay.step + 0.5);
    view->zoom.follows = true;
}

static void turn_page(View *view, Direction direction) {
    if (view->pane == PANE_TIMELINE) view->zoom.first += direction * view->zoom.span / 2;
    else view->scrolls[SCROLL_PANE].first += direction * SCROLL_PAGE_ROWS;
}

static bool look(View *view, Action action, int64_t argument) {
    const Replay *replay = &view->session->replay;
    Direction direction = argument < 0 ? BACKWARD : FORWARD;
    unsigned size = replay->now.wave->size, beat = view->play_milliseconds;
    uint32_t number = (uint32_t)argument;
    switch (action) {
    case ACTION_SPEED:
        view->play_milliseconds =
            direction == FORWARD ? MAX(beat / 2, FASTEST_PLAY) : MIN(beat * 2, SLOWEST_PLAY);
        view_notify(view, "Autoplay takes a step every %u ms.", view->play_milliseconds);
        break;
    case ACTION_LANE: view->lane = (view->lane + size + (unsigned)direction) % size; break;
    case ACTION_PICK_LANE: view->lane = number % size; break;
    case ACTION_MOVE_CURSOR: move_cursor(view, direction); break;
    case ACTION_SWITCH_CODE:
        view->cursor = (Place){!view->cursor.in_source && replay->outline->source, 0};
        view->cursor = cursor_place(view);
        break;
    case ACTION_PICK_SOURCE:
    case ACTION_PICK_ASSEMBLY:
        view->cursor = (Place){action == ACTION_PICK_SOURCE, number};
        view->scrolls[view->cursor.in_source ? SCROLL_ASSEMBLY : SCROLL_SOURCE].follows = true;
        break;
    case ACTION_BREAKPOINT: toggle_breakpoint(view, cursor_place(view)); break;
    case ACTION_BREAK_AT_SOURCE: toggle_breakpoint(view, (Place){true, number}); break;
    case ACTION_BREAK_AT_ASSEMBLY: toggle_breakpoint(view, (Place){false, number}); break;
    case ACTION_PANE: show_pane(view, (view->pane + PANE_COUNT + direction) % PANE_COUNT); break;
    case ACTION_PICK_PANE: show_pane(view, number); break;
    case ACTION_TALL: view->is_tall = !view->is_tall; break;
    case ACTION_PAGE: turn_page(view, direction); break;
    case ACTION_ZOOM: zoom_pane(view, direction); break;
    case ACTION_FIT: view->zoom = (Zoom){0}; break;
    case ACTION_RADIX: view->radix = (view->radix + 1) % RADIX_COUNT; break;
    case ACTION_AREA: step_area(view, direction); break;
    case ACTION_PICK_AREA:
        view->area = argument;
        show_pane(view, PANE_MEMORY);
        break;
    case ACTION_ANSWER: view->shows_answer = !view->shows_answer; break;
    case ACTION_EXPORT: view->wants_export = true; break;
    case ACTION_ASK_STEP: ask(view, PROMPT_STEP); break;
    case ACTION_ASK_WRITE: ask_write(view, direction); break;
    case ACTION_ASK_WAVE: ask(view, PROMPT_WAVE); break;
    case ACTION_ASK_EDIT:
        ask_about(view, PROMPT_EDIT, replay_instruction(replay, replay->step)->dst[0]);
        break;
    case ACTION_ASK_EDIT_VGPR:
        view->lane = number % MAX_WAVE_SIZE;
        ask_about(view, PROMPT_EDIT, vgpr(number / MAX_WAVE_SIZE, 1));
        break;
    case ACTION_ASK_EDIT_SGPR: ask_about(view, PROMPT_EDIT, sgpr(number, 1)); break;
    default: return false;
    }
    return true;
}

void view_act(View *view, Action action, int64_t argument) {
    text_truncate(&view->notice, 0);
    if (action == ACTION_QUIT) view->wants_quit = true;
    else if (action == ACTION_HELP) view->shows_help = !view->shows_help;
    else if (action == ACTION_MENU) view->shows_menu = !view->shows_menu || !view->session;
    else if (action == ACTION_TEXT_SIZE)
        view->text_size = MAX(-2, MIN(view->text_size + (int)argument, 8));
    else if (action == ACTION_PICK_LESSON) view_open_lesson(view, (unsigned)argument, false);
    else if (view->session && !move(view, action, argument) && !look(view, action, argument))
        view_rerun(view, action, argument);
}

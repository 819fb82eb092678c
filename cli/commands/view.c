#include "base/file.h"
#include "cli/command.h"
#include "cli/simulate.h"
#include "cli/terminal/terminal.h"
#include "cli/view/host.h"
#include "cli/view/picture.h"

#include <stdio.h>

static const OptionSpec view_options[] = {
    {"--lesson", "N", "open a lesson instead of an input", 0},
    {"--fixed", NULL, "the lesson's kernel after its fix", 0},
    {"--follow", "N", "the wave to show, counted over the whole grid (default 0)", 0},
    {"--step", "N", "open at this step, or 'last' (default: where the run goes wrong, else 0)", 0},
    {"--lane", "N", "the lane to explain", 0},
    {"--pane", "NAME", "timeline, values, memory or simd", 0},
    {"--keys", "KEYS", "press these first, such as \"m m z Tab\" or \"g 40 Enter\"", 0},
    {"--export", "FILE", "write a .png or .svg, and open no window", 0},
    {"--timeline", NULL, "export the timeline alone", 0},
    {"--frames", "FIRST-LAST",
     "export each of these steps (LAST may be 'last'), as FILE-0007.png and so on", 0},
    {"--size", "WxH", "of the picture or the window (default 1280x800)", 0},
    {"--scale", "X", "pixels to a point, such as 2 for HiDPI on X11", 0},
    {"--font", "FILE", "a monospaced font instead of DejaVu Sans Mono", 0},
    {0},
};

static bool check_combination(const Options *options, Diag *diag) {
    static const char *const needs[][2] = {
        {"--fixed", "--lesson"}, {"--timeline", "--export"}, {"--frames", "--export"}};
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (option_find(options, needs[i][0]) && !option_find(options, needs[i][1]))
            return diag_error(diag, (Span){0}, "%s needs %s", needs[i][0], needs[i][1]);
    if (option_find(options, "--timeline") && option_find(options, "--frames"))
        return diag_error(diag, (Span){0}, "give --timeline or --frames, not both");
    if (option_find(options, "--lesson") && options->inputs.count)
        return diag_error(diag, (Span){0}, "give an input or --lesson, not both");
    static const char *const of_a_run[] = {"--follow", "--step",     "--lane",
                                           "--pane",   "--timeline", "--frames"};
    for (size_t i = 0; i < COUNT_OF(of_a_run); i++)
        if (option_find(options, of_a_run[i]) && !options->inputs.count &&
            !option_find(options, "--lesson"))
            return diag_error(diag, (Span){0}, "%s needs an input or --lesson", of_a_run[i]);
    const char *path = option_text(options, "--export");
    if (path && path_has_extension(path, ".svg") && option_find(options, "--font"))
        return diag_error(diag, (Span){0},
                          "--font is for the window and for PNG: an SVG uses its reader's fonts");
    return !path || path_has_extension(path, ".png") || path_has_extension(path, ".svg") ||
           diag_error(diag, (Span){0}, "--export writes a .png or an .svg, not '%s'", path);
}

static void list_lessons(Arena *arena, const Lessons *lessons) {
    Text text = {.arena = arena};
    text_add(&text, "Lessons:\n");
    VEC_FOR(lesson, lessons) text_printf(&text, "  %2u  %s\n", lesson->number, lesson->title);
    text_add(&text, "\nOpen one with 'wavesim view --lesson N', or your own kernel with 'wavesim "
                    "view FILE'.\n");
    terminal_print(&text);
    fflush(stdout);
}

static bool choose_step(View *view, const Options *options, Diag *diag) {
    const Replay *replay = &view->session->replay;
    const char *text = option_text(options, "--step");
    uint64_t step = replay_last(replay);
    if (!text) return true;
    if (!string_equal(text, "last") && !option_number(options, "--step", 0, step, &step, diag))
        return replay->cut_short
                   ? diag_help(diag, "later steps are not kept: %s", replay->cut_short)
                   : diag_help(diag, "--step last is the wave's last step");
    view_seek(view, step);
    return true;
}

static bool choose_pane(View *view, const char *name, Diag *diag) {
    for (Pane pane = 0; name && pane < PANE_COUNT; pane++)
        if (string_equal(name, pane_name(pane))) {
            view_act(view, ACTION_PICK_PANE, pane);
            return true;
        }
    return !name || diag_error(diag, (Span){0},
                               "--pane takes timeline, values, memory or simd, not '%s'", name);
}

/* At a prompt, a word that names no key is typed. */
static bool press_key(Arena *arena, View *view, const char *word, Diag *diag) {
    Strings names = view_key_names(arena);
    Suggestion suggestion = {.word = word};
    VEC_FOR(name, &names) {
        if (string_equal(*name, word)) return view_key(view, word);
        if (strlen(*name) > 1) suggestion_offer(&suggestion, *name);
    }
    if (view->prompt) {
        view_type(view, word);
        return true;
    }
    diag_error(diag, (Span){0}, "--keys: '%s' is not a key of the view", word);
    return suggestion.best ? diag_suggest(diag, &suggestion)
                           : diag_help(diag, "put spaces between keys, as in \"m m Right Tab\"; "
                                             "the key ? shows them all");
}

/* Each key meets the scene that the one before left, as in the window. */
static bool press_keys(Arena *arena, View *view, const char *keys, Diag *diag) {
    Strings words = {0};
    Canvas canvas = {0};
    if (keys && !string_split_words(arena, keys, &words))
        return diag_error(diag, (Span){0}, "a quote is left open in --keys");
    VEC_FOR(word, &words) {
        scene_draw(&canvas, view, USUAL_WIDTH, USUAL_HEIGHT);
        if (!press_key(arena, view, *word, diag)) break;
    }
    canvas_free(&canvas);
    return !diag_failed(diag);
}

/* If the program itself fails, the message is left in the view. */
static bool open_view(View *view, const Options *options, Diag *diag) {
    uint64_t lesson = 0, wave = 0, lane = 0;
    if (!option_number(options, "--lesson", 1, view->lessons.count, &lesson, diag) ||
        !option_number(options, "--follow", 0, INT64_MAX, &wave, diag))
        return false;
    view->shows_menu = !lesson && !options->inputs.count;
    if (view->shows_menu) return true;
    bool has_wave = option_find(options, "--follow"), is_fixed = option_find(options, "--fixed");
    Setup setup = {lesson ? &view->lessons.items[lesson - 1] : NULL, is_fixed, .wave = wave};
    if (!(lesson && !has_wave ? view_open_lesson(view, (unsigned)lesson, is_fixed)
                              : view_open(view, setup)))
        return false;
    view->shows_answer = is_fixed;
    if (!lesson && !has_wave && !option_find(options, "--step") &&
        view->session->result.findings.count)
        view_show_finding(view, 0);
    lane = view->lane;
    if (!option_number(options, "--lane", 0, view->setup.wave_unit - 1, &lane, diag)) return false;
    view->lane = (unsigned)lane;
    return choose_step(view, options, diag) &&
           choose_pane(view, option_text(options, "--pane"), diag);
}

static Status conclude(Arena *arena, const View *view) {
    if (!view->session) return STATUS_OK;
    const Findings *findings = &view->session->result.findings;
    /* What a lesson or an edit breaks is broken on purpose. */
    if (view->setup.lesson || view->edits.count || !findings->count) return STATUS_OK;
    Text report = {.arena = arena};
    VEC_FOR(finding, findings) {
        const char *line = arena_printf(arena, "%s: %s: %s", view->session->subject.name,
                                        finding_kind_name(finding->kind), finding->message);
        text_add_untrusted(&report, line);
        text_add_char(&report, '\n');
    }
    fputs(text_string(&report), stderr);
    return STATUS_WRONG;
}

static Status show(Arena *arena, View *view, const Options *options) {
    Diag diag = {.arena = arena};
    ScreenOptions screen;
    bool exports = option_find(options, "--export");
    if (!check_combination(options, &diag) || !picture_read_options(options, &screen, &diag))
        return terminal_error(&diag);
    if (!exports && !options->inputs.count && !option_find(options, "--lesson")) {
        list_lessons(arena, &view->lessons);
        if (!screen_has_display(&(Diag){.arena = arena})) return STATUS_OK;
    }
    bool done = open_view(view, options, &diag) &&
                press_keys(arena, view, option_text(options, "--keys"), &diag);
    /* The window shows an error that a key has led to, but a picture must not stand for it. */
    if (done && exports)
        done = !view->error.length && picture_export(arena, view, options, screen, &diag);
    else if (done) done = screen_show(view, &screen, &diag);
    if (done) return conclude(arena, view);
    if (diag_failed(&diag)) return terminal_error(&diag);
    fputs(text_string(&view->error), stderr);
    return STATUS_ERROR;
}

static Status view(Arena *arena, const Options *options) {
    CommandLineHost state = {.arena = arena,
                             .options = options,
                             .path = options->inputs.count ? options->inputs.items[0] : NULL};
    View shown;
    view_init(&shown, host_from_command_line(&state));
    Status status = show(arena, &shown, options);
    view_free(&shown);
    return status;
}

const Command view_command = {
    .name = "view",
    .operands = "[INPUT]",
    .summary = "Step through a wave's lanes in a window, or list the lessons",
    .examples = "  wavesim view --lesson 3\n"
                "  wavesim view kernel.cl -O0 --wave 64\n"
                "  wavesim view case.json --follow 2 --step 40 --export step.png\n"
                "  wavesim view kernel.cl --timeline --export lanes.svg\n",
    .options = (const OptionSpec *const[]){view_options, JOB_OPTIONS, simulation_options, NULL},
    .least_inputs = 0,
    .most_inputs = 1,
    .run = view,
};

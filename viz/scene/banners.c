/* The tinted strips below the top bar: the lesson, and what went wrong. */
#include "viz/scene/parts.h"

enum { MOST_LINES = 5, TEXT_LINE = 18 };

/* Cuts a strip off the box, as tall as its text needs. Returns the room kept at its right. */
static Box draw_banner(Scene *scene, Box *box, Color color, const char *title, const char *text,
                       int right_width, int least_lines) {
    int title_width = text_width(FONT_BOLD, title) + 2 * CELL;
    Box measure = {.width = box->width - 2 * PAD - title_width - right_width - 2 * CELL};
    int needed = MIN(canvas_paragraph(NULL, measure, FONT_PLAIN, 0, text), MOST_LINES * TEXT_LINE);
    Box strip = cut_top(box, MAX(needed, least_lines * TEXT_LINE) + 12);
    cut_top(box, GAP);
    canvas_outline(scene->canvas, strip, color_mix(COLOR_PANEL, color, 0.4),
                   color_mix(COLOR_BACKGROUND, color, 0.1), RADIUS);
    strip = box_inset(strip, PAD, 6);
    Box right = cut_right(&strip, right_width);
    strip = box_inset(strip, 0, (strip.height - needed) / 2);
    Box left = cut_left(&strip, title_width);
    canvas_text(scene->canvas, cut_top(&left, TEXT_LINE), ALIGN_LEFT, FONT_BOLD, color, title);
    strip.width = measure.width;
    canvas_paragraph(scene->canvas, strip, FONT_PLAIN, COLOR_TEXT, text);
    return right;
}

static const char *score_text(Scene *scene, const Score *score) {
    if (!score->is_known) return "does not run";
    if (score->finding) return score->finding;
    return canvas_format(
        scene->canvas, "%3.0f%% %5s %s", 100 * score->stats.utilization,
        format_short(scene, score->cycles ? score->cycles : score->stats.instructions),
        score->cycles ? "cycles" : "steps");
}

static void draw_lesson(Scene *scene, Box *box) {
    const View *view = scene->view;
    const Lesson *lesson = view->setup.lesson;
    const char *title = canvas_format(scene->canvas, "Lesson %u", lesson->number);
    if (!view->shows_answer) {
        int width = button_width("a answer") + button_width("L lessons");
        Box right = draw_banner(scene, box, COLOR_SKY, title, lesson->question, width, 2);
        draw_button(scene, &right, "a answer", false, ACTION_ANSWER, FORWARD);
        draw_button(scene, &right, "L lessons", false, ACTION_MENU, FORWARD);
        return;
    }
    bool is_fixed = view->setup.is_fixed;
    const char *next = is_fixed ? "} next " : "Tab fix";
    Box right =
        draw_banner(scene, box, COLOR_GREEN, is_fixed ? "The fix" : "Answer",
                    is_fixed ? lesson->fix : lesson->answer, 27 * CELL + button_width(next), 2);
    Box button = cut_right(&right, button_width(next));
    draw_button(scene, &button, next, false, is_fixed ? ACTION_LESSON : ACTION_FIX, FORWARD);
    right = box_inset(right, 0, (right.height - 2 * TEXT_LINE) / 2);
    canvas_hit(scene->canvas, right, ACTION_FIX, FORWARD);
    for (unsigned i = 0; i < 2; i++)
        canvas_text(scene->canvas, cut_top(&right, TEXT_LINE), ALIGN_LEFT,
                    i == is_fixed ? FONT_BOLD : FONT_PLAIN, i == is_fixed ? COLOR_WHITE : COLOR_DIM,
                    canvas_format(scene->canvas, "%-7s%s", i ? "after" : "before",
                                  score_text(scene, &view->scores[i])));
}

static void draw_finding(Scene *scene, Box *box) {
    const View *view = scene->view;
    const Findings *findings = &scene->session->result.findings;
    const Finding *finding = &findings->items[view->finding];
    bool is_reached = finding->wave == view->setup.wave && finding->step <= scene->replay->step;
    if (view->setup.lesson && !view->shows_answer && !view->edits.count && !is_reached) return;
    const char *label = findings->count == 1 ? "! go there"
                                             : canvas_format(scene->canvas, "! %zu of %zu",
                                                             view->finding + 1, findings->count);
    Box right = draw_banner(scene, box, COLOR_ALARM, finding_kind_name(finding->kind),
                            finding->message, button_width(label), 1);
    draw_button(scene, &right, label, false, ACTION_FINDING, FORWARD);
}

void draw_banners(Scene *scene, Box *box) {
    const View *view = scene->view;
    if (view->error.length) {
        draw_banner(scene, box, COLOR_ALARM, "Not run", text_string(&view->error), 0, 1);
        return;
    }
    if (!view->session) return;
    if (view->setup.lesson) draw_lesson(scene, box);
    if (scene->session->result.findings.count) draw_finding(scene, box);
    if (scene->replay->cut_short)
        draw_banner(scene, box, COLOR_ORANGE, "Cut short",
                    canvas_format(scene->canvas, "Only the first %s steps can be shown: %s.",
                                  format_count(scene, scene->replay->steps.count),
                                  scene->replay->cut_short),
                    0, 1);
}

/* Where each part of the screen goes. */
#include "viz/scene/parts.h"

#include "viz/words/explain.h"

enum { TOP_BAR = 40, BOTTOM_BAR = 38, MARGIN = 8, MASKS_WIDTH = 264, SENTENCE_HEIGHT = 46 };

static Scene scene_start(Canvas *canvas, View *view, int width, int height) {
    canvas_start(canvas, width, height, COLOR_BACKGROUND);
    Scene scene = {
        .canvas = canvas, .arena = &canvas->arena, .view = view, .session = view->session};
    if (!view->session) return scene;
    scene.replay = &view->session->replay;
    scene.program = view->session->subject.program;
    scene.instruction = replay_instruction(scene.replay, scene.replay->step);
    scene.wave_size = scene.program->mode.wave_size;
    scene.stack = mask_stack(scene.arena, scene.replay);
    return scene;
}

static void draw_code(Scene *scene, Box box) {
    draw_masks(scene, cut_right(&box, MAX(MASKS_WIDTH, box.width / 5)));
    cut_right(&box, GAP);
    if (scene->session->outline.source) {
        draw_source(scene, cut_left(&box, box.width * 45 / 100));
        cut_left(&box, GAP);
    }
    draw_assembly(scene, box);
}

static void draw_sentence(Scene *scene, Box box) {
    Text text = {.arena = scene->arena};
    explain_step(&text, scene->replay, scene->view->lane);
    if (scene->session->result.timing && scene->replay->steps.items[scene->replay->step].is_timed) {
        text_add_char(&text, ' ');
        explain_wait(&text, scene->replay);
    }
    canvas_round(scene->canvas, box, color_mix(COLOR_PANEL, COLOR_CURRENT, 0.55), RADIUS);
    box = box_inset(box, PAD, 5);
    Box gutter = cut_left(&box, 3 * CELL);
    const char *words = text_string(&text);
    Font font =
        canvas_paragraph(NULL, box, FONT_PLAIN, 0, words) > box.height ? FONT_SMALL : FONT_PLAIN;
    int height = MIN(canvas_paragraph(NULL, box, font, 0, words), box.height);
    canvas_text(scene->canvas, gutter, ALIGN_LEFT, FONT_PLAIN, COLOR_YELLOW, "▶");
    canvas_paragraph(scene->canvas, box_inset(box, 0, (box.height - height) / 2), font, COLOR_WHITE,
                     words);
}

static void draw_lower_pane(Scene *scene, Box box) {
    static const char *const titles[PANE_COUNT] = {"TIMELINE", "VALUES", "MEMORY", "SIMD"};
    Pane current = scene->view->pane;
    Box heading = draw_panel(scene, &box, "");
    for (Pane pane = 0; pane < PANE_COUNT; pane++) {
        Box tab = cut_left(&heading, text_width(FONT_BOLD, titles[pane]));
        canvas_text(scene->canvas, tab, ALIGN_LEFT, FONT_BOLD,
                    pane == current                             ? COLOR_TEXT
                    : is_hovered(scene, ACTION_PICK_PANE, pane) ? COLOR_DIM
                                                                : COLOR_FAINT,
                    titles[pane]);
        canvas_hit(scene->canvas, box_inset(tab, -CELL, 0), ACTION_PICK_PANE, pane);
        if (pane == current)
            canvas_fill(scene->canvas, (Box){tab.x, tab.y + tab.height - 4, tab.width, 2},
                        COLOR_SKY);
        cut_left(&heading, 2 * CELL);
    }
    Box toggle = cut_right(&heading, 2 * CELL);
    canvas_text(scene->canvas, toggle, ALIGN_RIGHT, FONT_PLAIN,
                is_hovered(scene, ACTION_TALL, FORWARD) ? COLOR_WHITE : COLOR_DIM,
                scene->view->is_tall ? "▼" : "▲");
    canvas_hit(scene->canvas, toggle, ACTION_TALL, FORWARD);
    cut_right(&heading, CELL);
    cut_top(&box, 2);
    if (current == PANE_TIMELINE) draw_timeline(scene, box, heading, true);
    else if (current == PANE_VALUES) draw_values(scene, box, heading);
    else if (current == PANE_MEMORY) draw_memory(scene, box, heading);
    else draw_simd(scene, box, heading);
}

static void draw_session(Scene *scene, Box box) {
    draw_top_bar(scene, box_inset(cut_top(&box, TOP_BAR), MARGIN + 4, 0));
    draw_bottom_bar(scene, box_inset(cut_bottom(&box, BOTTOM_BAR), MARGIN, 0));
    box = box_inset(box, MARGIN, 0);
    draw_banners(scene, &box);
    int lanes = lanes_height(box.height >= 880   ? 5
                             : box.height >= 740 ? 4
                             : box.height >= 600 ? 3
                                                 : 1);
    if (!scene->view->is_tall) {
        int shared = box.height - lanes - SENTENCE_HEIGHT - 3 * GAP;
        int rows = MAX((shared * 61 / 100 - HEADING) / ROW, 6);
        draw_code(scene, cut_top(&box, HEADING + rows * ROW + 4));
        cut_top(&box, GAP);
    }
    draw_sentence(scene, cut_top(&box, SENTENCE_HEIGHT));
    cut_top(&box, GAP);
    draw_lanes(scene, cut_top(&box, lanes));
    cut_top(&box, GAP);
    if (box.height >= 2 * HEADING) draw_lower_pane(scene, box);
}

void scene_draw(Canvas *canvas, View *view, int width, int height) {
    Scene scene = scene_start(canvas, view, width, height);
    Box box = {0, 0, width, height};
    if (view->shows_help) draw_help(&scene, box);
    else if (view->shows_menu || !view->session) draw_menu(&scene, box);
    else draw_session(&scene, box);
}

void scene_draw_timeline(Canvas *canvas, View *view, int width, int height) {
    Scene scene = scene_start(canvas, view, width, height);
    Box box = box_inset((Box){0, 0, width, height}, MARGIN, MARGIN);
    const RunStats *stats = &view->session->result.stats;
    Box heading = draw_panel(&scene, &box,
                             canvas_format(canvas, "%s, wave %s", view->session->subject.name,
                                           format_count(&scene, view->setup.wave)));
    draw_word(&scene, &heading, FONT_PLAIN, COLOR_DIM,
              canvas_format(canvas, "the launch's utilization: %.0f%%", 100 * stats->utilization));
    Box numbers = box_inset(cut_top(&box, 16), PAD, 1);
    canvas_text(canvas, cut_left(&numbers, LANE_GUTTER - PAD), ALIGN_RIGHT, FONT_SMALL, COLOR_FAINT,
                "lane");
    cut_left(&numbers, PAD);
    unsigned picked = view->lane;
    view->lane = MAX_WAVE_SIZE; /* a picture of the whole wave singles out no lane */
    draw_lane_numbers(&scene, numbers);
    draw_timeline(&scene, box, heading, false);
    view->lane = picked;
}

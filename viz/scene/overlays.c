/* The screens that stand in for the run: the keys, and the list of lessons. */
#include "viz/scene/parts.h"

enum { HELP_WIDTH = 1000, HELP_ROW = 18, MENU_WIDTH = 1180, MENU_HEIGHT = 640 };

static Box centered(Box box, int width, int height) {
    return box_inset(box, MAX((box.width - width) / 2, 12), MAX((box.height - height) / 2, 12));
}

static void draw_binding(Scene *scene, Box *column, const Binding *binding) {
    if (binding->heading) {
        cut_top(column, 8);
        canvas_text(scene->canvas, cut_top(column, HELP_ROW), ALIGN_LEFT, FONT_BOLD, COLOR_SKY,
                    binding->heading);
    }
    Box row = cut_top(column, HELP_ROW);
    canvas_text(scene->canvas, cut_left(&row, 13 * CELL), ALIGN_LEFT, FONT_BOLD, COLOR_YELLOW,
                binding->forward);
    canvas_text(scene->canvas, cut_left(&row, 13 * CELL), ALIGN_LEFT, FONT_BOLD, COLOR_ORANGE,
                binding->backward);
    canvas_text(scene->canvas, row, ALIGN_LEFT, FONT_PLAIN, COLOR_TEXT, binding->help);
}

void draw_help(Scene *scene, Box box) {
    static const char notes[] =
        "Mouse: click a lane or a line to pick it, or a line's margin for a breakpoint. "
        "Double-click a lane to go where it stopped, or a line to run to it. Right-click a lane "
        "to flip its EXEC bit, or a line to run back to it. On the timeline, click or drag to "
        "seek, and turn the wheel to zoom, or with Shift to scroll.\n"
        "Everything is shown as the marked instruction leaves it. Lane 0 is leftmost in pictures "
        "and rightmost in hex. The mask stack is the compiler's convention, not hardware, and "
        "cycles come from a model.";
    canvas_hit(scene->canvas, box, ACTION_HELP, 0);
    box = centered(box, HELP_WIDTH, 656);
    canvas_round(scene->canvas, box, COLOR_PANEL, 2 * RADIUS);
    box = box_inset(box, 24, 14);
    Box title = cut_top(&box, 30);
    draw_word(scene, &title, FONT_TITLE, COLOR_WHITE, "Keys  ");
    draw_word(scene, &title, FONT_BOLD, COLOR_YELLOW, "forwards  ");
    draw_word(scene, &title, FONT_BOLD, COLOR_ORANGE, "backwards");
    canvas_text(scene->canvas, title, ALIGN_RIGHT, FONT_PLAIN, COLOR_FAINT, "any key closes this");
    canvas_paragraph(scene->canvas,
                     cut_bottom(&box, canvas_paragraph(NULL, box, FONT_PLAIN, 0, notes)),
                     FONT_PLAIN, COLOR_DIM, notes);
    Box left = cut_left(&box, box.width / 2 + CELL), *column = &left;
    for (size_t i = 0; i < binding_count; i++) {
        if (bindings[i].heading && i >= binding_count / 2) column = &box;
        draw_binding(scene, column, &bindings[i]);
    }
}

static void draw_card(Scene *scene, Box box, const Lesson *lesson) {
    bool is_picked = lesson->number == scene->view->menu_card + 1;
    bool is_lit = is_picked || is_hovered(scene, ACTION_PICK_LESSON, lesson->number);
    canvas_outline(scene->canvas, box, is_picked ? COLOR_SKY : COLOR_RAISED,
                   is_lit ? COLOR_LINKED : COLOR_PANEL, RADIUS + 2);
    canvas_hit(scene->canvas, box, ACTION_PICK_LESSON, lesson->number);
    box = box_inset(box, 14, 10);
    Box title = cut_top(&box, 22), number = box_inset(cut_left(&title, 26), 0, 1);
    canvas_round(scene->canvas, number, COLOR_YELLOW, 4);
    canvas_text(scene->canvas, number, ALIGN_CENTER, FONT_BOLD, COLOR_BACKGROUND,
                canvas_format(scene->canvas, "%u", lesson->number));
    cut_left(&title, PAD);
    canvas_text(scene->canvas, title, ALIGN_LEFT, FONT_BOLD, COLOR_WHITE, lesson->title);
    cut_top(&box, 6);
    canvas_paragraph(scene->canvas, box, FONT_PLAIN, COLOR_DIM, lesson->question);
}

void draw_menu(Scene *scene, Box box) {
    const Lessons *lessons = &scene->view->lessons;
    box = centered(box, MENU_WIDTH, MENU_HEIGHT);
    if (scene->view->error.length) draw_banners(scene, &box);
    Box heading = box_inset(cut_top(&box, 84), 5, 0);
    canvas_text(scene->canvas, cut_top(&heading, 32), ALIGN_LEFT, FONT_TITLE, COLOR_WHITE,
                "How a wave runs a branch");
    canvas_paragraph(
        scene->canvas, heading, FONT_PLAIN, COLOR_DIM,
        "A wave is 32 or 64 lanes that share one program counter. The EXEC mask says which "
        "of them are live.\nPick a lesson with a click, or the arrows and Enter. Answer its "
        "question, then step through to check. ? lists the keys.");
    int rows = ((int)lessons->count + MENU_COLUMNS - 1) / MENU_COLUMNS;
    int width = box.width / MENU_COLUMNS, height = box.height / MAX(rows, 1);
    for (int i = 0; i < (int)lessons->count; i++) {
        Box card = {box.x + i % MENU_COLUMNS * width, box.y + i / MENU_COLUMNS * height, width,
                    height};
        draw_card(scene, box_inset(card, 5, 5), &lessons->items[i]);
    }
}

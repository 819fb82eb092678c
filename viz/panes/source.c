/* The source, with the lanes that are stopped at each line. */
#include "viz/panes/code.h"

#include "base/file.h"

#include <ctype.h>

enum { TAB_WIDTH = 4, LONGEST_LINE = 400 };

static Color source_word_color(const char *word) {
    if (isdigit((unsigned char)*word)) return COLOR_NUMBER;
    if (string_in_list(word,
                       "if else for while do switch case default break continue return goto br "
                       "ret phi select"))
        return COLOR_KEYWORD;
    return string_in_list(word,
                          "kernel global local constant private __kernel __global __local "
                          "__constant const volatile void bool char uchar short ushort int uint "
                          "long ulong half float double size_t unsigned struct static inline")
               ? COLOR_TYPE
               : COLOR_TEXT;
}

static const char *expand_tabs(Scene *scene, const Source *source, uint32_t line) {
    size_t length;
    const char *at = source_line(source, line, &length);
    Text text = {.arena = scene->arena};
    for (size_t i = 0; i < MIN(length, LONGEST_LINE); i++) {
        if (at[i] == '\t') text_pad_to(&text, (text.length / TAB_WIDTH + 1) * TAB_WIDTH);
        else text_add_char(&text, at[i]);
    }
    return text_string(&text);
}

static uint64_t lanes_parked_at(const Scene *scene, uint32_t line) {
    const Lanes *lanes = scene->replay->now.lanes;
    uint64_t parked = 0;
    FOR_LANES(lane, lanes->launched & ~lanes->exec)
        if (scene->session->outline.line_of[lanes->parked[lane].instruction] == line)
            parked |= 1ULL << lane;
    return parked;
}

void draw_source(Scene *scene, Box box) {
    const Outline *outline = &scene->session->outline;
    const Source *source = outline->source;
    Box heading = draw_panel(scene, &box, "SOURCE");
    canvas_text(scene->canvas, cut_right(&heading, 14 * CELL), ALIGN_RIGHT, FONT_SMALL, COLOR_FAINT,
                "lanes stopped here");
    canvas_text(scene->canvas, heading, ALIGN_LEFT, FONT_PLAIN, COLOR_FAINT,
                path_base_name(source->name));
    uint32_t top = scene->view->setup.lesson ? lesson_first_line(source) : 1;
    uint32_t last = (uint32_t)source->line_starts.count;
    uint32_t current = replay_line(scene->replay, scene->replay->step),
             pointed = pointed_line(scene);
    uint32_t wanted = scene->view->cursor.line ? source_line_of(scene, scene->view->cursor)
                                               : find_latest_line(scene->replay);
    uint32_t first = top + (uint32_t)draw_scroll(scene, SCROLL_SOURCE, box, (int64_t)last + 1 - top,
                                                 (int64_t)wanted - top);
    uint32_t visible = (uint32_t)(box.height / ROW);
    bool *has_code = NEW_ARRAY(scene->arena, bool, visible + 1);
    VEC_FOR(index, &outline->rows)
        if (outline->line_of[*index] - first < visible)
            has_code[outline->line_of[*index] - first] = true;
    for (uint32_t line = first; line <= last && box.height >= ROW; line++) {
        Box row = start_row(scene, cut_top(&box, ROW), (Place){true, line},
                            line == current ? COLOR_CURRENT : row_color(line, 0, pointed),
                            line == current);
        draw_line_number(scene, &row, line, true, has_code[line - first]);
        draw_state_counts(scene, &row, lanes_parked_at(scene, line));
        draw_words(scene, row, expand_tabs(scene, source, line), source_word_color, 1);
    }
}

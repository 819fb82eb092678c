/* The source and the assembly, linked by colour, by the cursor and by the mouse. */
#include "viz/scene/parts.h"

#include "base/file.h"
#include "isa/text/print.h"

#include <ctype.h>

enum { TAB_WIDTH = 4, LONGEST_LINE = 400 };
enum {
    COLOR_KEYWORD = 0xc9a0f5,
    COLOR_TYPE = 0x7cc4f0,
    COLOR_NUMBER = 0xf2b777,
    COLOR_VECTOR = 0x8fdcb4
};

static bool is_word_part(char character) {
    return isalnum((unsigned char)character) || character == '_' || character == '.' ||
           character & 0x80;
}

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

static Color assembly_word_color(const char *word) {
    if (isdigit((unsigned char)*word)) return COLOR_NUMBER;
    if (string_starts_with(word, "exec")) return COLOR_YELLOW;
    if (string_starts_with(word, "s_cbranch") || string_equal(word, "s_branch") || *word == '.')
        return COLOR_KEYWORD;
    if (string_starts_with(word, "s_")) return COLOR_TYPE;
    return strchr(word, '_') && !string_starts_with(word, "vcc") ? COLOR_VECTOR : COLOR_TEXT;
}

/* `strength` fades code that the wave never runs. */
static void draw_words(Scene *scene, Box row, const char *text, Color (*color_of)(const char *),
                       double strength) {
    bool is_cut = text_width(FONT_PLAIN, text) > row.width;
    Box ellipsis = cut_right(&row, is_cut ? CELL + row.width % CELL : 0);
    while (*text && row.width >= CELL) {
        const char *end = text;
        bool is_comment = string_starts_with(text, "//") || string_starts_with(text, "/*");
        for (int room = row.width / CELL; room && *end; room--) {
            if (!is_comment && end > text &&
                (is_word_part(*end) != is_word_part(*text) || *end == '/'))
                break;
            utf8_next(&end);
        }
        const char *word = arena_strndup(scene->arena, text, (size_t)(end - text));
        Color color = is_comment ? COLOR_FAINT : is_word_part(*text) ? color_of(word) : COLOR_DIM;
        Box box = cut_left(&row, text_width(FONT_PLAIN, word));
        if (word[strspn(word, " ")])
            canvas_text(scene->canvas, box, ALIGN_LEFT, FONT_PLAIN,
                        color_mix(COLOR_PANEL, color, strength), word);
        text = end;
    }
    canvas_text(scene->canvas, ellipsis, ALIGN_LEFT, FONT_PLAIN, COLOR_FAINT, "…");
}

/* The source line of a place in either pane, or 0. */
static uint32_t source_line_of(const Scene *scene, Place place) {
    const Outline *outline = &scene->session->outline;
    if (place.in_source || !place.line) return place.line;
    VEC_FOR(index, &outline->rows)
        if (scene->program->code.items[*index].line == place.line && outline->line_of[*index])
            return outline->line_of[*index];
    return 0;
}

static uint32_t pointed_line(const Scene *scene) {
    Hit hover = scene->view->hover;
    bool is_code = hover.action == ACTION_PICK_SOURCE || hover.action == ACTION_PICK_ASSEMBLY;
    return source_line_of(
        scene, is_code ? (Place){hover.action == ACTION_PICK_SOURCE, (uint32_t)hover.argument}
                       : scene->view->cursor);
}

/* Draws a row's background and margin, and returns the rest of it. */
static Box start_row(Scene *scene, Box row, Place place, Color background, bool is_current) {
    Canvas *canvas = scene->canvas;
    Place cursor = scene->view->cursor;
    row = (Box){row.x + 3, row.y, row.width - 10, row.height};
    if (cursor.in_source == place.in_source && cursor.line == place.line)
        canvas_outline(canvas, row, COLOR_DIM, background, 3);
    else if (background != COLOR_PANEL) canvas_round(canvas, row, background, is_current ? 3 : 0);
    canvas_hit(canvas, row, place.in_source ? ACTION_PICK_SOURCE : ACTION_PICK_ASSEMBLY,
               place.line);
    Action toggle = place.in_source ? ACTION_BREAK_AT_SOURCE : ACTION_BREAK_AT_ASSEMBLY;
    Box margin = cut_left(&row, 22), dot = {margin.x + 3, margin.y + 4, 9, 9};
    canvas_hit(canvas, margin, toggle, place.line);
    if (view_has_breakpoint(scene->view, place)) canvas_round(canvas, dot, COLOR_ALARM, 4);
    else if (is_hovered(scene, toggle, place.line)) canvas_round(canvas, dot, COLOR_EDGE, 4);
    if (is_current) canvas_text(canvas, margin, ALIGN_RIGHT, FONT_PLAIN, COLOR_YELLOW, "▶");
    return row;
}

static void draw_line_number(Scene *scene, Box *row, uint32_t line, bool shows_number,
                             bool has_code) {
    const Source *source = scene->session->outline.source;
    int width = text_width(FONT_PLAIN,
                           canvas_format(scene->canvas, "%zu", MAX(source->line_starts.count, 10)));
    Box number = cut_left(row, width + 2), stripe = cut_left(row, 14);
    if (shows_number)
        canvas_text(scene->canvas, number, ALIGN_RIGHT, FONT_PLAIN,
                    has_code ? COLOR_DIM : COLOR_FAINT, canvas_format(scene->canvas, "%u", line));
    if (has_code)
        canvas_fill(scene->canvas, (Box){stripe.x + 5, stripe.y, 3, stripe.height},
                    line_color(line));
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

static Color row_color(uint32_t line, uint32_t current, uint32_t pointed) {
    return !line             ? COLOR_PANEL
           : line == pointed ? COLOR_RAISED
           : line == current ? COLOR_LINKED
                             : COLOR_PANEL;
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

typedef struct {
    int hits, live, cycles; /* widths */
    uint64_t most_cycles;
    uint32_t current_line, pointed_line;
} Columns;

static void draw_bar(Scene *scene, Box cell, double part, Color color) {
    cell = box_inset(cell, 2, 2);
    canvas_round(scene->canvas, cut_right(&cell, (int)(part * cell.width + 0.5)),
                 color_mix(COLOR_PANEL, color, 0.28), 2);
}

static void draw_profile(Scene *scene, Box *row, const Columns *columns, uint32_t index) {
    const Profile *profile = &scene->replay->profile[index];
    Box cycles = cut_right(row, columns->cycles), live = cut_right(row, columns->live),
        hits = cut_right(row, columns->hits);
    if (!profile->hits) return;
    canvas_text(scene->canvas, box_inset(hits, 4, 0), ALIGN_RIGHT, FONT_PLAIN, COLOR_DIM,
                format_short(scene, profile->hits));
    if (instruction_uses_lanes(&scene->program->code.items[index])) {
        double average = (double)profile->lanes / (double)profile->hits;
        draw_bar(scene, live, average / scene->wave_size, COLOR_YELLOW);
        canvas_text(scene->canvas, box_inset(live, 4, 0), ALIGN_RIGHT, FONT_PLAIN, COLOR_TEXT,
                    canvas_format(scene->canvas, "%.0f", average));
    }
    if (!columns->cycles) return;
    draw_bar(scene, cycles, (double)profile->cycles / (double)columns->most_cycles,
             COLOR_VERMILION);
    canvas_text(scene->canvas, box_inset(cycles, 4, 0), ALIGN_RIGHT, FONT_PLAIN, COLOR_DIM,
                format_short(scene, profile->cycles));
}

static void draw_instruction(Scene *scene, Box row, const Columns *columns, uint32_t index,
                             bool starts_line) {
    const Instruction *instruction = &scene->program->code.items[index];
    uint32_t line = scene->session->outline.line_of[index];
    bool is_current = instruction == scene->instruction;
    Color background = is_current ? COLOR_CURRENT
                       : is_hovered(scene, ACTION_PICK_ASSEMBLY, instruction->line)
                           ? COLOR_RAISED
                           : row_color(line, columns->current_line, columns->pointed_line);
    row = start_row(scene, row, (Place){false, instruction->line}, background, is_current);
    if (scene->session->outline.source)
        draw_line_number(scene, &row, line, starts_line && line, line);
    else
        canvas_text(scene->canvas, box_inset(cut_left(&row, 8 * CELL), CELL, 0), ALIGN_RIGHT,
                    FONT_PLAIN, COLOR_FAINT, canvas_format(scene->canvas, "%u", instruction->line));
    draw_profile(scene, &row, columns, index);
    Text text = {.arena = scene->arena};
    print_instruction(&text, scene->program, instruction);
    const char *role = role_word(instruction->origin.role);
    /* The masks and the sentences name such an instruction by its line, which the margin lacks. */
    if (!*role && scene->session->outline.source && instruction_writes_exec(instruction))
        role = canvas_format(scene->canvas, "asm:%u", instruction->line);
    if (text_width(FONT_PLAIN, text_string(&text)) + text_width(FONT_SMALL, role) + CELL <=
        row.width)
        canvas_text(scene->canvas, cut_right(&row, text_width(FONT_SMALL, role)), ALIGN_RIGHT,
                    FONT_SMALL, COLOR_ORANGE, role);
    draw_words(scene, row, text_string(&text), assembly_word_color,
               scene->replay->profile[index].hits ? 1 : 0.5);
}

/* The row to keep in view: the cursor's, or the first of the cursor's source line, or the step's.
 */
static int64_t wanted_row(const Scene *scene) {
    const Outline *outline = &scene->session->outline;
    Place cursor = scene->view->cursor;
    if (!cursor.line) return outline->row_of[outline_index(outline, scene->instruction)];
    VEC_FOR(index, &outline->rows)
        if ((cursor.in_source ? outline->line_of[*index]
                              : scene->program->code.items[*index].line) == cursor.line)
            return index - outline->rows.items;
    return -1;
}

void draw_assembly(Scene *scene, Box box) {
    const Outline *outline = &scene->session->outline;
    Columns columns = {5 * CELL,
                       4 * CELL,
                       scene->session->result.timing ? 5 * CELL + 4 : 0,
                       1,
                       replay_line(scene->replay, scene->replay->step),
                       pointed_line(scene)};
    VEC_FOR(index, &outline->rows)
        columns.most_cycles = MAX(columns.most_cycles, scene->replay->profile[*index].cycles);
    Box heading = draw_panel(scene, &box, "ASSEMBLY");
    canvas_text(scene->canvas, cut_right(&heading, columns.cycles), ALIGN_RIGHT, FONT_SMALL,
                COLOR_FAINT, "cycles");
    canvas_text(scene->canvas, cut_right(&heading, columns.live), ALIGN_RIGHT, FONT_SMALL,
                COLOR_FAINT, "live");
    canvas_text(scene->canvas, heading, ALIGN_RIGHT, FONT_SMALL, COLOR_FAINT,
                "over this wave:  hits");
    size_t first = (size_t)draw_scroll(scene, SCROLL_ASSEMBLY, box, (int64_t)outline->rows.count,
                                       wanted_row(scene));
    uint32_t line_above = 0;
    for (size_t i = first; i < outline->rows.count && box.height >= ROW; i++) {
        uint32_t index = outline->rows.items[i];
        const Instruction *instruction = &scene->program->code.items[index];
        Box row = cut_top(&box, ROW);
        if (instruction->opcode == OP_label)
            canvas_text(scene->canvas, box_inset(row, 3 * CELL, 0), ALIGN_LEFT, FONT_PLAIN,
                        color_mix(COLOR_PANEL, COLOR_KEYWORD, 0.75),
                        canvas_format(
                            scene->canvas,
                            "%s:", scene->program->symbols.items[instruction->src[0].index].name));
        else draw_instruction(scene, row, &columns, index, outline->line_of[index] != line_above);
        line_above = outline->line_of[index];
    }
}

/* Every variable and register in full, and memory. */
#include "viz/scene/parts.h"

enum { NAME_WIDTH = 14 * CELL, INDEX_WIDTH = 6 * CELL, SCALARS_ACROSS = 8, MOST_MEASURED = 8192 };

static void draw_radix_button(Scene *scene, Box *heading) {
    const char *label = radix_name(scene->view->radix);
    Box box = cut_right(heading, button_width(label));
    draw_button(scene, &box, label, false, ACTION_RADIX, FORWARD);
}

/* A power of two, so that the columns keep their meaning from row to row. */
static unsigned cells_across(int width, int longest, unsigned most) {
    unsigned across = most;
    while (across > 1 && width / (int)across < longest * CELL + 10) across /= 2;
    return across;
}

static Box cell_of(Box row, unsigned column, unsigned across) {
    int width = row.width / (int)across;
    return (Box){row.x + (int)column * width, row.y, width, row.height};
}

static void draw_cell(Scene *scene, Box cell, const char *text, bool is_picked, bool is_changed,
                      bool is_bright) {
    Color background = is_changed ? COLOR_CURRENT : COLOR_PANEL;
    if (is_picked) canvas_outline(scene->canvas, box_inset(cell, 1, 0), COLOR_DIM, background, 3);
    else if (is_changed) canvas_round(scene->canvas, box_inset(cell, 1, 0), background, 3);
    canvas_text(scene->canvas, box_inset(cell, 4, 0), ALIGN_RIGHT,
                is_changed ? FONT_BOLD : FONT_PLAIN,
                is_changed           ? COLOR_WHITE
                : is_bright && *text ? COLOR_TEXT
                                     : COLOR_FAINT,
                *text ? text : "·");
}

/* A row of the table: some lanes of one value, or some scalars. */
typedef struct {
    const Value *value;
    unsigned first, count;
    bool is_scalars;
} TableRow;

typedef VEC(TableRow) Table;

static void add_lane_rows(Scene *scene, Table *table, const Value *value, int width) {
    int longest = 0;
    for (unsigned lane = 0; lane < scene->wave_size; lane++)
        longest = MAX(longest, (int)strlen(value_text(scene->arena, scene->replay, value, lane,
                                                      scene->view->radix)));
    unsigned across = cells_across(width, longest, 32);
    for (unsigned lane = 0; longest && lane < scene->wave_size; lane += across)
        VEC_PUSH(scene->arena, table, {value, lane, across, false});
}

static void draw_lane_row(Scene *scene, Box row, TableRow part) {
    const Replay *replay = scene->replay;
    const Value *value = part.value;
    Box name = cut_left(&row, NAME_WIDTH);
    if (!part.first)
        canvas_text(scene->canvas, name, ALIGN_LEFT, FONT_BOLD,
                    value->variable ? COLOR_TEXT : COLOR_SKY, value->name);
    canvas_text(scene->canvas, box_inset(cut_left(&row, INDEX_WIDTH), 4, 0), ALIGN_RIGHT,
                FONT_SMALL, COLOR_FAINT,
                canvas_format(scene->canvas, "%u-%u", part.first, part.first + part.count - 1));
    for (unsigned lane = part.first; lane < part.first + part.count; lane++) {
        Box cell = cell_of(row, lane - part.first, part.count);
        draw_cell(scene, cell, value_text(scene->arena, replay, value, lane, scene->view->radix),
                  lane == scene->view->lane, value_changed(replay, value, lane),
                  replay->now.lanes->exec >> lane & 1);
        if (value->variable) canvas_hit(scene->canvas, cell, ACTION_PICK_LANE, lane);
        else
            canvas_hit(scene->canvas, cell, ACTION_ASK_EDIT_VGPR,
                       value->registers.index * MAX_WAVE_SIZE + lane);
    }
}

static void draw_scalar_row(Scene *scene, Box row, TableRow part, unsigned across) {
    for (unsigned i = 0; i < part.count; i++) {
        const Value *value = part.value + i;
        Box cell = cell_of(row, i, across);
        if (!value->variable)
            canvas_hit(scene->canvas, cell, ACTION_ASK_EDIT_SGPR, value->registers.index);
        cut_right(&cell, 2 * CELL);
        draw_word(scene, &cell, FONT_BOLD, COLOR_SKY, value->name);
        draw_cell(scene, cell,
                  value_text(scene->arena, scene->replay, value, 0, scene->view->radix), false,
                  value_changed(scene->replay, value, 0), true);
    }
}

/* Registers that the instruction names take its type; the rest are shown as integers. */
static ValueList list_vectors(Scene *scene) {
    ValueList values = {0}, operands = {0};
    values_add_variables(scene->arena, scene->replay, &values);
    values_add_operands(scene->arena, scene->replay, scene->replay->step, &operands);
    for (uint32_t i = 0; i < MIN(scene->replay->dispatch.vgpr_count, VGPR_COUNT); i++) {
        Element element = ELEMENT_INT;
        VEC_FOR(operand, &operands)
            if (operand_equal(operand->registers, vgpr(i, 1))) element = operand->element;
        VEC_PUSH(scene->arena, &values,
                 value_of_registers(scene->arena, scene->replay, vgpr(i, 1), element));
    }
    return values;
}

void draw_values(Scene *scene, Box box, Box heading) {
    draw_radix_button(scene, &heading);
    canvas_text(scene->canvas, heading, ALIGN_LEFT, FONT_PLAIN, COLOR_FAINT,
                "click a register to edit it");
    Box inside = box_inset(box, PAD, 0);
    Table table = {0};
    ValueList vectors = list_vectors(scene), scalars = {0};
    VEC_FOR(value, &vectors)
        if (!value->variable || !value->is_address || !value_is_uniform(scene->replay, value))
            add_lane_rows(scene, &table, value, inside.width - NAME_WIDTH - INDEX_WIDTH);
    for (uint32_t i = 0; i < scene->program->mode.target->sgpr_count; i++)
        if (scene->replay->now.wave->sgpr[i] != JUNK)
            VEC_PUSH(scene->arena, &scalars,
                     value_of_registers(scene->arena, scene->replay, sgpr(i, 1), ELEMENT_INT));
    unsigned across = cells_across(inside.width, 19, SCALARS_ACROSS);
    for (size_t i = 0; i < scalars.count; i += across)
        VEC_PUSH(scene->arena, &table,
                 {&scalars.items[i], 0, (unsigned)MIN(across, scalars.count - i), true});
    for (size_t i = (size_t)draw_scroll(scene, SCROLL_PANE, box, (int64_t)table.count, -1);
         i < table.count && inside.height >= ROW; i++) {
        Box row = cut_top(&inside, ROW);
        if (!table.items[i].first)
            canvas_fill(scene->canvas, (Box){row.x, row.y, row.width, 1}, COLOR_LINKED);
        if (table.items[i].is_scalars) draw_scalar_row(scene, row, table.items[i], across);
        else draw_lane_row(scene, row, table.items[i]);
    }
}

/* What the current step touches: in the picked lane if it takes part, else in the lowest. */
static bool find_touched(const Scene *scene, Extent *extent) {
    const MemoryAccess *access = &scene->replay->access;
    return pages_locate(&scene->replay->pages, access, scene->view->lane, 0, extent) ||
           (access->space && access->lanes &&
            pages_locate(&scene->replay->pages, access, (unsigned)__builtin_ctzll(access->lanes), 0,
                         extent));
}

static uint64_t lanes_touching(const Scene *scene, uint32_t area, size_t offset, size_t size) {
    const MemoryAccess *access = &scene->replay->access;
    uint64_t lanes = 0;
    Extent extent;
    FOR_LANES(lane, access->space ? access->lanes : 0)
        for (unsigned part = 0;
             pages_locate(&scene->replay->pages, access, (unsigned)lane, part, &extent); part++)
            if (extent.area == area && extent.offset < offset + size &&
                offset < extent.offset + extent.size)
                lanes |= 1ULL << lane;
    return lanes;
}

static const char *element_text(Scene *scene, const Area *area, size_t offset) {
    uint64_t bits = load_bytes(area->bytes + offset, element_size(area->element));
    Text text = {.arena = scene->arena};
    if (area->is_argument || bits != JUNK)
        value_add_bits(&text, area->element, scene->view->radix, bits);
    return text_string(&text);
}

/* A large buffer gets room for any value, rather than being measured for every frame. */
static int longest_element(Scene *scene, const Area *area, size_t start, size_t count) {
    size_t size = element_size(area->element), longest = 1;
    if (count > MOST_MEASURED) return size == 8 ? 24 : size == 4 ? 14 : 7;
    for (size_t i = 0; i < count; i++)
        longest = MAX(longest, strlen(element_text(scene, area, start + i * size)));
    return (int)longest;
}

static void draw_area(Scene *scene, Box box, uint32_t which, int64_t wanted_byte) {
    const Pages *pages = &scene->replay->pages;
    const Area *area = &pages->areas.items[which];
    bool is_scratch = which == pages_scratch(pages);
    size_t start = is_scratch ? scene->view->lane * pages->scratch_per_lane : 0,
           size = element_size(area->element);
    size_t count = (is_scratch ? pages->scratch_per_lane : area->size) / size;
    Box inside = box_inset(box, PAD, 0);
    unsigned across =
        cells_across(inside.width - NAME_WIDTH, longest_element(scene, area, start, count), 32);
    int64_t wanted = wanted_byte < (int64_t)start
                         ? -1
                         : (wanted_byte - (int64_t)start) / (int64_t)(size * across);
    size_t first = across * (size_t)draw_scroll(scene, SCROLL_PANE, box,
                                                (int64_t)((count + across - 1) / across), wanted);
    for (; first < count && inside.height >= ROW; first += across) {
        Box row = cut_top(&inside, ROW);
        canvas_text(scene->canvas, box_inset(cut_left(&row, NAME_WIDTH), CELL, 0), ALIGN_RIGHT,
                    FONT_PLAIN, COLOR_SKY, canvas_format(scene->canvas, "[%zu]", first));
        for (size_t i = first; i < MIN(first + across, count); i++) {

            uint64_t lanes = lanes_touching(scene, which, start + i * size, size);
            draw_cell(scene, cell_of(row, (unsigned)(i - first), across),
                      element_text(scene, area, start + i * size), lanes >> scene->view->lane & 1,
                      lanes, true);
        }
    }
}

void draw_memory(Scene *scene, Box box, Box heading) {
    const Pages *pages = &scene->replay->pages;
    const View *view = scene->view;
    Extent touched = *scene->replay->now.last_touched;
    find_touched(scene, &touched);
    uint32_t shown = view->area >= 0 ? (uint32_t)view->area : touched.area;
    while (!pages->areas.items[shown].size && shown + 1 < pages->areas.count) shown++;
    draw_radix_button(scene, &heading);
    draw_button(scene, &heading, "follow", view->area < 0, ACTION_PICK_AREA, -1);
    cut_left(&heading, PAD);
    for (uint32_t i = 0; i < pages->areas.count; i++) {
        const Area *area = &pages->areas.items[i];
        if (area->size && (area->is_argument || i >= pages_lds(pages) || i == shown))
            draw_button(scene, &heading, area->name, i == shown, ACTION_PICK_AREA, i);
    }
    canvas_text(scene->canvas, box_inset(heading, PAD, 0), ALIGN_RIGHT, FONT_SMALL, COLOR_FAINT,
                shown == pages_scratch(pages)
                    ? canvas_format(scene->canvas, "of lane %u", view->lane)
                    : "as this wave last saw it");
    draw_area(scene, box, shown, touched.area == shown ? (int64_t)touched.offset : -1);
}

/* What the parts of the scene share. Private to viz/scene/ and viz/panes/. */
#pragma once

#include "viz/scene/scene.h"

/* The lanes' colours are from Okabe and Ito's set for colour-blind readers. */
enum {
    COLOR_BACKGROUND = 0x101318,
    COLOR_PANEL = 0x191d25,
    COLOR_RAISED = 0x262c38,
    COLOR_EDGE = 0x3a4252,
    COLOR_TEXT = 0xe6e6e6,
    COLOR_DIM = 0x9aa4b5,
    COLOR_FAINT = 0x6b7586,
    COLOR_WHITE = 0xffffff,
    COLOR_CURRENT = 0x2d4166,
    COLOR_LINKED = 0x212938,
    COLOR_ALARM = 0xff7a6b,
    COLOR_YELLOW = 0xf0e442,
    COLOR_ORANGE = 0xe69f00,
    COLOR_SKY = 0x56b4e9,
    COLOR_BLUE = 0x8f9bff,
    COLOR_GREEN = 0x1fbf8f,
    COLOR_VERMILION = 0xee7526,
    COLOR_PURPLE = 0xcc79a7,
    COLOR_GREY = 0x999999,
};

enum { CELL = 8, ROW = 17, PAD = 10, GAP = 6, HEADING = 26, RADIUS = 6, LANE_GUTTER = 176 };

typedef struct {
    Canvas *canvas;
    Arena *arena; /* the canvas's */
    View *view;
    /* The rest is unset until the view has a session. */
    const Session *session;
    const Replay *replay;
    const Program *program;
    const Instruction *instruction; /* of the current step */
    unsigned wave_size;
    MaskStack stack;
} Scene;

/* widgets.c */
Color lane_color(LaneState state);
Color cause_color(Cause cause);
/* Tells the lines of the source apart, in the code and on the timeline. */
Color line_color(uint32_t line);
/* 1234567 as "1,234,567". */
const char *format_count(Scene *scene, uint64_t count);
/* In at most five characters: "1.2M". */
const char *format_short(Scene *scene, uint64_t count);
bool is_hovered(const Scene *scene, Action action, int64_t argument);
/* Draws a panel, cuts its heading off `box`, and returns what is left of the heading. */
Box draw_panel(Scene *scene, Box *box, const char *title);
/* Draws text at the left of a row, and cuts it off. */
void draw_word(Scene *scene, Box *row, Font font, Color color, const char *text);
int button_width(const char *label);
/* Cuts a button off the left of a row, if there is room for it. */
void draw_button(Scene *scene, Box *row, const char *label, bool is_on, Action action,
                 int64_t argument);
/* Brings `wanted` into view if the scroll follows, draws its bar, and returns the first row. */
int64_t draw_scroll(Scene *scene, ScrollId id, Box box, int64_t count, int64_t wanted);
/* One lane's square: filled if it is in EXEC, and else an outline with the state's mark. */
void draw_tile(Scene *scene, Box box, LaneState state, double strength);
/* Lanes as "e4 B2", a count for each state, from the right of `row`. */
void draw_state_counts(Scene *scene, Box *row, uint64_t lanes);
/* A lane's column within a row that has lost its gutter. */
Box lane_column(const Scene *scene, Box row, unsigned lane);
void draw_lane_numbers(Scene *scene, Box row);
/* `counts` has an entry for each LaneState. States with none are left out. */
void draw_legend(Scene *scene, Box row, const unsigned *counts, bool shows_counts);

/* bars.c, banners.c and overlays.c. A banner cuts its own height off the top of `box`. */
void draw_top_bar(Scene *scene, Box box);
void draw_bottom_bar(Scene *scene, Box box);
void draw_banners(Scene *scene, Box *box);
void draw_help(Scene *scene, Box box);
void draw_menu(Scene *scene, Box box);

/* viz/panes/. Those of the lower pane get what is left of its heading. */
void draw_source(Scene *scene, Box box);
void draw_assembly(Scene *scene, Box box);
void draw_masks(Scene *scene, Box box);
int lanes_height(int value_rows);
void draw_lanes(Scene *scene, Box box);
void draw_timeline(Scene *scene, Box box, Box heading, bool marks_step);
void draw_values(Scene *scene, Box box, Box heading);
void draw_memory(Scene *scene, Box box, Box heading);
void draw_simd(Scene *scene, Box box, Box heading);

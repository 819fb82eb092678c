/* The visualizer's state, and what keys and the mouse do to it. Nothing here knows of SDL. */
#pragma once

#include "viz/replay/query.h"
#include "viz/scene/canvas.h"
#include "viz/session.h"
#include "viz/words/values.h"

typedef enum { PANE_TIMELINE, PANE_VALUES, PANE_MEMORY, PANE_SIMD, PANE_COUNT } Pane;
typedef enum {
    PROMPT_NONE,
    PROMPT_STEP,
    PROMPT_WAVE,
    PROMPT_EDIT,
    PROMPT_NEXT_WRITE,
    PROMPT_LAST_WRITE
} Prompt;
typedef enum { SCROLL_SOURCE, SCROLL_ASSEMBLY, SCROLL_PANE, SCROLL_COUNT } ScrollId;

/* Drawing keeps `first` in range, and moves it to the current row when asked to follow. */
typedef struct {
    int64_t first;
    bool follows;
} Scroll;

/* The part of the run that the timeline shows. */
typedef struct {
    double first;
    double span; /* 0 for the whole wave */
    bool follows;
} Zoom;

/* How a lesson's kernel did, over the whole launch. */
typedef struct {
    bool is_known;
    RunStats stats;
    uint64_t cycles;     /* 0 without the cycle model */
    const char *finding; /* its kind, or NULL */
} Score;

enum { PROMPT_BYTES = 64, MENU_COLUMNS = 3 };

typedef struct {
    Arena arena;
    Host host;
    Lessons lessons;
    Setup setup;
    Edits edits;
    Session *session; /* NULL until a lesson is chosen from the menu */
    Score scores[2];  /* before the fix, and after it */

    unsigned lane;
    size_t finding;
    Place cursor;
    VEC(Place) breakpoints;
    Pane pane;
    Radix radix;
    int64_t area; /* in the memory pane; negative to follow the wave's accesses */
    Scroll scrolls[SCROLL_COUNT];
    Zoom zoom;
    unsigned simd_cycles; /* across the SIMD pane */
    bool is_tall, shows_answer, shows_help, shows_menu;
    unsigned menu_card;
    int playing; /* a Direction, or 0 */
    unsigned play_milliseconds;

    Hit hover;
    Prompt prompt;
    char typed[PROMPT_BYTES];
    Text error;  /* of the last attempt to run; the session is then the one before */
    Text notice; /* until the next action */

    /* For whatever shows the view. */
    int text_size; /* steps from normal */
    bool wants_export, wants_quit;
} View;

void view_init(View *view, Host host);
void view_free(View *view);
const char *pane_name(Pane pane);
static inline double view_magnification(const View *view) {
    return 1 + view->text_size / 8.0;
}

/* rerun.c. These leave the view as it was, but for `error`, when they fail. */
bool view_open(View *view, Setup setup);
bool view_open_lesson(View *view, unsigned number, bool is_fixed);
/* Goes to the place of a finding of the session. */
void view_show_finding(View *view, size_t index);
/* Runs again if a file has been saved. Returns whether one was. */
bool view_reload(View *view);
/* Takes "REGISTER = VALUE", for the current step and lane. */
void view_edit(View *view, const char *assignment);
void view_rerun(View *view, Action action, int64_t argument);

/* view.c */
/* Has the next scene scroll to the cursor, or else to the current step. */
void view_reveal_code(View *view);
void view_seek(View *view, uint64_t step);
/* Goes to the nearest step that writes the register; a VGPR, in the picked lane. */
void view_seek_write(View *view, const char *name, Direction direction);
/* False, with a notice, unless the name is that of one or two of the wave's registers. */
bool view_find_register(View *view, const char *name, Operand *registers);
void view_act(View *view, Action action, int64_t argument);
void view_notify(View *view, const char *format, ...) PRINTF_LIKE(2);
/* One beat of autoplay. */
void view_tick(View *view);
/* Zooms the timeline by `factor`, keeping the step `around` where it is. */
void view_zoom(View *view, double factor, double around);
bool view_has_breakpoint(const View *view, Place place);

/* input.c. `canvas` is the scene that the user is looking at. */
typedef enum { BUTTON_LEFT, BUTTON_RIGHT } Button;
/* False if the key means nothing. */
bool view_key(View *view, const char *key);
/* Presses the key of each character. */
void view_type(View *view, const char *text);
/* Every key that means something outside a prompt. */
Strings view_key_names(Arena *arena);
void view_click(View *view, const Canvas *canvas, int x, int y, Button button, unsigned clicks);
/* Returns whether the scene has changed. */
bool view_move(View *view, const Canvas *canvas, int x, int y, bool is_dragging);
/* Positive is away from the user. */
void view_wheel(View *view, const Canvas *canvas, int x, int y, int notches, bool with_shift);

/* Drawing a canvas with an SDL renderer. */
#pragma once

#include "viz/screen.h"
#include "viz/sdl/library.h"

typedef struct {
    SDL_Texture *texture; /* white; NULL for a blank */
    int width, height;
} Glyph;

typedef struct {
    /* Set these, and zero the rest. */
    SDL_Renderer *renderer;
    const char *font_file; /* NULL for the font that is built in */

    double scale;
    TTF_Font *fonts[FONT_COUNT];
    Arena arena;
    Map glyph_of; /* from a font and a character */
    VEC(Glyph) glyphs;
} Painter;

/* Text is drawn afresh for each scale, so that it is sharp. */
bool painter_set_scale(Painter *painter, double scale, Diag *diag);
void painter_draw(Painter *painter, const Canvas *canvas);
/* Lets go of the fonts and textures. Setting a scale makes the painter usable again. */
void painter_release(Painter *painter);

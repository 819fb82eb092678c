/* Drawing a view. That also settles its scroll positions, since they depend on the room. */
#pragma once

#include "viz/view.h"

/* In points. A smaller window shrinks its points. */
enum { LEAST_SCENE_WIDTH = 1024, LEAST_SCENE_HEIGHT = 680 };

void scene_draw(Canvas *canvas, View *view, int width, int height);
/* The timeline alone, with its legend. */
void scene_draw_timeline(Canvas *canvas, View *view, int width, int height);

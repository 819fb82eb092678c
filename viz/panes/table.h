/* The rows of numbers that the values and memory panes are made of. */
#pragma once

#include "viz/scene/parts.h"

enum { NAME_WIDTH = 14 * CELL };

/* Cuts it off the right of the heading. */
void draw_radix_button(Scene *scene, Box *heading);
/* How many cells of `longest` characters go in a row. It is a power of two, so that the columns
 * keep their meaning from row to row. */
unsigned cells_across(int width, int longest, unsigned most);
Box cell_of(Box row, unsigned column, unsigned across);
void draw_cell(Scene *scene, Box cell, const char *text, bool is_picked, bool is_changed,
               bool is_bright);

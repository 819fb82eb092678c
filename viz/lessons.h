/* The lessons of programs/lessons/, which are built into the program. */
#pragma once

#include "base/source.h"

/* The texts come from the comment at the top of each kernel, as "// Question: ...". */
typedef struct {
    unsigned number; /* from 1 */
    const char *title, *question, *answer, *fix;
    const Source *kernels[2]; /* before the fix, and after it */
    unsigned waves[2];        /* to open in each, counted in waves of 32 */
} Lesson;

typedef VEC(Lesson) Lessons;

Lessons lessons_load(Arena *arena);
/* The first line after a lesson's opening comment, which would give the answer away. */
uint32_t lesson_first_line(const Source *kernel);

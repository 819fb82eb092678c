/* A source file as it is shown: with its tabs expanded, and its comments known. */
#pragma once

#include "base/source.h"

typedef struct {
    const char *text;       /* cut short if it is very long */
    const bool *is_comment; /* for each byte of `text` */
} ListingLine;

typedef VEC(ListingLine) Listing;

/* Empty if `source` is NULL. */
Listing listing_make(Arena *arena, const Source *source);

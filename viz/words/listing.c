#include "viz/words/listing.h"

enum { TAB_WIDTH = 4, LONGEST_LINE = 1000 };

/* Where the comment ends that holds `at`, which is past its opening. */
static const char *block_end(const char *at) {
    const char *close = strstr(at, "*/");
    return close ? close + 2 : at + strlen(at);
}

/* `comment_end` carries a comment from line to line. */
static ListingLine make_line(Arena *arena, const char *at, size_t length,
                             const char **comment_end) {
    char text[LONGEST_LINE + TAB_WIDTH];
    bool is_comment[COUNT_OF(text)];
    size_t size = 0, column = 0;
    for (const char *end = at + length; at < end; at++) {
        if (at >= *comment_end && *at == '/' && at[1] == '/') *comment_end = end;
        if (at >= *comment_end && *at == '/' && at[1] == '*') *comment_end = block_end(at + 2);
        if (size >= LONGEST_LINE) continue;
        do {
            is_comment[size] = at < *comment_end;
            text[size++] = *at == '\t' ? ' ' : *at;
            column += (*at & 0xc0) != 0x80;
        } while (*at == '\t' && column % TAB_WIDTH);
    }
    while (size && text[size - 1] == ' ') size--;
    return (ListingLine){arena_strndup(arena, text, size),
                         arena_copy(arena, is_comment, size * sizeof(bool))};
}

Listing listing_make(Arena *arena, const Source *source) {
    Listing listing = {0};
    if (!source) return listing;
    const char *comment_end = source->text;
    for (uint32_t line = 1; line <= source->line_starts.count; line++) {
        size_t length;
        const char *text = source_line(source, line, &length);
        ListingLine made = make_line(arena, text, length, &comment_end);
        VEC_PUSH(arena, &listing, made);
    }
    return listing;
}

#include "base/diag.h"

enum { LONGEST_MESSAGE = 2000, EXCERPT_BEFORE = 80, EXCERPT_WIDTH = 140 };

bool diag_verror(Diag *diag, Span span, const char *format, va_list arguments) {
    if (!diag_failed(diag)) {
        diag->span = span;
        diag->message = arena_vprintf(diag->arena, format, arguments);
    }
    return false;
}

bool diag_error(Diag *diag, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diag_verror(diag, span, format, arguments);
    va_end(arguments);
    return false;
}

bool diag_help(Diag *diag, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!diag->help) diag->help = arena_vprintf(diag->arena, format, arguments);
    va_end(arguments);
    return false;
}

bool diag_suggest(Diag *diag, const Suggestion *suggestion) {
    return suggestion->best && diag_help(diag, "did you mean '%s'?", suggestion->best);
}

/* Messages quote the input, so they are as little trusted as it is. */
static void add_message(Text *text, const char *message) {
    size_t length = strlen(message), shown = MIN(length, LONGEST_MESSAGE);
    while ((message[shown] & 0xc0) == 0x80 && shown) shown--;
    for (size_t at = 0; at < shown;) {
        size_t line = MIN(strcspn(message + at, "\n"), shown - at);
        text_add_printable(text, message + at, line);
        if ((at += line + 1) < shown) text_add(text, "\n  ");
    }
    if (shown < length) text_add(text, "...");
}

void diag_add_headline(Text *text, const Diag *diag) {
    Span span = diag->span;
    add_message(text, span.source ? span.source->name : "wavesim");
    if (span.source && span.line) text_printf(text, ":%u:%u", span.line, MAX(span.column, 1));
    text_add(text, ": error: ");
    add_message(text, diag->message);
}

static void add_excerpt(Text *text, Span span) {
    size_t length;
    const char *line = source_line(span.source, span.line, &length);
    if (!length) return;
    size_t caret = MIN((size_t)MAX(span.column, 1) - 1, length);
    size_t first = caret > EXCERPT_BEFORE ? caret - EXCERPT_BEFORE : 0;
    size_t end = MIN(length, first + EXCERPT_WIDTH);
    while (first < caret && (line[first] & 0xc0) == 0x80) first++;
    while (end > caret && (line[end] & 0xc0) == 0x80) end--;
    text_add(text, "    ");
    text_add_printable(text, line + first, end - first);
    text_add(text, "\n    ");
    for (size_t i = first; i < caret; i++)
        if ((line[i] & 0xc0) != 0x80) text_add_char(text, ' ');
    text_add_char(text, '^');
    for (size_t i = caret + 1; i < MIN(caret + span.length, end); i++) text_add_char(text, '~');
    text_add_char(text, '\n');
}

void diag_render(Text *text, const Diag *diag) {
    diag_add_headline(text, diag);
    text_add_char(text, '\n');
    add_excerpt(text, diag->span);
    if (diag->help) {
        text_add(text, "help: ");
        add_message(text, diag->help);
        text_add_char(text, '\n');
    }
}

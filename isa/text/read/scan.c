/* The words and numbers of assembly. */
#include "isa/text/read/reader.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

static Span span_of(const Reader *reader, const char *at) {
    if (!reader->source) return (Span){0};
    size_t length = 1;
    while (is_word_character(at[0]) && is_word_character(at[length])) length++;
    return span_at(reader->source, (size_t)(at - reader->text), length);
}

bool scan_error(Reader *reader, const char *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diag_verror(reader->diag, span_of(reader, at), format, arguments);
    va_end(arguments);
    return false;
}

bool scan_expected(Reader *reader, const char *what) {
    Word word = scan_word(reader);
    if (word.length)
        return scan_error(reader, word.start, "expected %s, but found '%.*s'", what,
                          (int)MIN(word.length, 80), word.start);
    return scan_error(reader, reader->at, "expected %s, but found %s", what,
                      source_describe_character(reader->diag->arena, reader->at));
}

char scan_peek(Reader *reader) {
    while (*reader->at == ' ' || *reader->at == '\t' || *reader->at == '\f') reader->at++;
    return *reader->at;
}

bool scan_at_line_end(Reader *reader) {
    char next = scan_peek(reader);
    return next == '\n' || next == '\0';
}

void scan_to_line_end(Reader *reader) {
    reader->at += strcspn(reader->at, "\n");
}

bool scan_expect_line_end(Reader *reader) {
    if (scan_at_line_end(reader)) return true;
    scan_expected(reader, "the end of the line");
    return *reader->at == '#' &&
           diag_help(reader->diag, "after a statement, a comment starts with ';' or '//'");
}

void scan_next_line(Reader *reader) {
    scan_to_line_end(reader);
    if (!*reader->at) return;
    reader->at++;
    reader->line++;
}

bool scan_accept(Reader *reader, char character) {
    if (scan_peek(reader) != character) return false;
    reader->at++;
    return true;
}

bool scan_expect(Reader *reader, char character) {
    return scan_accept(reader, character) ||
           scan_expected(reader, (char[]){'\'', character, '\'', '\0'});
}

Word scan_word(Reader *reader) {
    bool is_number = isdigit((unsigned char)scan_peek(reader));
    Word word = {reader->at, 0};
    while (!is_number && is_word_character(word.start[word.length])) word.length++;
    reader->at += word.length;
    return word;
}

bool word_is(Word word, const char *text) {
    return strncasecmp(word.start, text, word.length) == 0 && !text[word.length];
}

LowerCase word_in_lower_case(Word word) {
    LowerCase lower = {""};
    for (size_t i = 0; i < MIN(word.length, sizeof lower.text - 1); i++)
        lower.text[i] = (char)tolower((unsigned char)word.start[i]);
    return lower;
}

bool scan_accept_word(Reader *reader, const char *word) {
    Word next = scan_word(reader);
    if (word_is(next, word)) return true;
    reader->at = next.start;
    return false;
}

static char escaped_character(char after_backslash) {
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    const char *letter = strchr(letters, after_backslash);
    return *(letter ? &meanings[letter - letters] : &after_backslash);
}

static char scan_escape(Reader *reader) {
    unsigned code = 0;
    if (*reader->at == 'x') {
        while (isxdigit((unsigned char)*++reader->at))
            code = code << 4 | ((*reader->at & 15) + (*reader->at > '9' ? 9U : 0));
        return (char)code;
    }
    const char *first = reader->at;
    while (reader->at < first + 3 && *reader->at >= '0' && *reader->at <= '7')
        code = code << 3 | (*reader->at++ & 7);
    if (reader->at > first) return (char)code;
    return escaped_character(*reader->at++);
}

bool scan_string(Reader *reader, Text *contents) {
    if (!scan_accept(reader, '"')) return scan_expected(reader, "a string");
    while (*reader->at && *reader->at != '"' && *reader->at != '\n') {
        char next = *reader->at++;
        if (next == '\\' && *reader->at && *reader->at != '\n') next = scan_escape(reader);
        text_add_char(contents, next);
    }
    return scan_expect(reader, '"');
}

size_t character_constant(const char *at, char *value) {
    if (at[0] != '\'' || !at[1] || at[1] == '\n') return 0;
    bool is_escaped = at[1] == '\\';
    if (is_escaped && (!at[2] || at[2] == '\n')) return 0;
    *value = is_escaped ? escaped_character(at[2]) : at[1];
    return at[2 + is_escaped] == '\'' ? 3U + is_escaped : 0;
}

bool scan_at_float(Reader *reader) {
    scan_peek(reader);
    const char *at = reader->at + (*reader->at == '-' || *reader->at == '+');
    at += strspn(at, " \t");
    if (at[0] == '0' && tolower((unsigned char)at[1]) == 'x') {
        const char *end = at + 2 + strspn(at + 2, HEX_DIGITS ".");
        return tolower((unsigned char)*end) == 'p';
    }
    size_t digits = strspn(at, "0123456789");
    if (!digits) return at[0] == '.' && isdigit((unsigned char)at[1]);
    return at[digits] == '.' || tolower((unsigned char)at[digits]) == 'e';
}

bool scan_float(Reader *reader, double *value) {
    bool is_negative = scan_accept(reader, '-');
    if (!is_negative) scan_accept(reader, '+');
    char *end = NULL;
    *value = is_word_character(scan_peek(reader)) ? strtod(reader->at, &end) : 0;
    if (!end || end == reader->at) return scan_expected(reader, "a number");
    if (is_word_character(*end)) return scan_error(reader, end, "a float takes no suffix here");
    if (is_negative) *value = -*value;
    reader->at = end;
    return true;
}

Word scan_name(Reader *reader) {
    if (scan_peek(reader) != '"') return scan_word(reader);
    Word name = {reader->at + 1, strcspn(reader->at + 1, "\"\n")};
    if (name.start[name.length] != '"' || !name.length) return (Word){reader->at, 0};
    reader->at = name.start + name.length + 1;
    return name;
}

bool scan_accept_call(Reader *reader, const char *name) {
    const char *start = reader->at;
    if (scan_accept_word(reader, name) && scan_accept(reader, '(')) return true;
    reader->at = start;
    return false;
}

uint32_t scan_symbol(Reader *reader, Word name) {
    int64_t known = map_get_index(&reader->symbols, name.start, name.length);
    if (known >= 0) return (uint32_t)known;
    uint32_t symbol = program_add_symbol(reader->arena, reader->program,
                                         arena_strndup(reader->arena, name.start, name.length));
    reader->program->symbols.items[symbol].first_use = span_of(reader, name.start);
    map_put_index(reader->arena, &reader->symbols, name.start, name.length, symbol);
    return symbol;
}

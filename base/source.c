#include "base/source.h"

typedef enum { ENCODING_BYTES, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } Encoding;

enum { REPLACEMENT_CHARACTER = 0xfffd };

static Encoding detect_encoding(const uint8_t *bytes, size_t size) {
    if (size < 2 || size % 2) return ENCODING_BYTES;
    if ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1]))
        return ENCODING_UTF16_LITTLE;
    if ((bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1]))
        return ENCODING_UTF16_BIG;
    return ENCODING_BYTES;
}

static uint32_t from_windows_1252(uint8_t byte) {
    switch (byte) {
    case 0x91: return 0x2018;
    case 0x92: return 0x2019;
    case 0x93: return 0x201c;
    case 0x94: return 0x201d;
    case 0x96: return 0x2013;
    case 0x97: return 0x2014;
    default: return byte >= 0xa0 ? byte : REPLACEMENT_CHARACTER;
    }
}

static size_t decode_utf8(const uint8_t *bytes, size_t size, uint32_t *code) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = bytes[0];
    if (*code < 0x80) return 1;
    size_t length = *code >= 0xf0 ? 4 : *code >= 0xe0 ? 3 : 2;
    bool valid = *code >= 0xc2 && *code <= 0xf4 && length <= size;
    *code &= 0x7fU >> length;
    for (size_t i = 1; valid && i < length; i++) {
        valid = (bytes[i] & 0xc0) == 0x80;
        *code = *code << 6 | (bytes[i] & 0x3f);
    }
    if (valid && *code >= smallest[length] && *code <= 0x10ffff && (*code & ~0x7ffU) != 0xd800)
        return length;
    *code = from_windows_1252(bytes[0]);
    return 1;
}

static size_t decode_utf16(const uint8_t *bytes, size_t size, bool big, uint32_t *code) {
    *code = (uint32_t)bytes[!big] << 8 | bytes[big];
    if ((*code & 0xf800) != 0xd800) return 2;
    uint32_t low = size >= 4 ? (uint32_t)bytes[2 + !big] << 8 | bytes[2 + big] : 0;
    bool is_pair = *code < 0xdc00 && (low & 0xfc00) == 0xdc00;
    *code = is_pair ? 0x10000 + ((*code & 0x3ff) << 10 | (low & 0x3ff)) : REPLACEMENT_CHARACTER;
    return is_pair ? 4 : 2;
}

static void add_utf8(Text *text, uint32_t code) {
    int continuations = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    static const uint8_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    text_add_char(text, (char)(lead[continuations] | code >> 6 * continuations));
    while (continuations--) text_add_char(text, (char)(0x80 | (code >> 6 * continuations & 0x3f)));
}

static bool is_unusual_space(uint32_t code) {
    return code == 0xa0 || (code >= 0x2000 && code <= 0x200a) || code == 0x202f || code == 0x205f ||
           code == 0x3000;
}

static size_t plain_ascii_length(const uint8_t *bytes, size_t size) {
    size_t length = 0;
    while (length < size && bytes[length] && bytes[length] < 0x80 && bytes[length] != '\r')
        length++;
    return length;
}

static void add_normalized(Text *text, const uint8_t *bytes, size_t size) {
    Encoding encoding = detect_encoding(bytes, size);
    uint32_t code = 0;
    for (size_t at = 0; at < size;) {
        bool after_return = code == '\r';
        size_t plain = encoding == ENCODING_BYTES && !after_return
                           ? plain_ascii_length(bytes + at, size - at)
                           : 0;
        text_append(text, (const char *)bytes + at, plain);
        if ((at += plain) == size) break;
        at += encoding == ENCODING_BYTES
                  ? decode_utf8(bytes + at, size - at, &code)
                  : decode_utf16(bytes + at, size - at, encoding == ENCODING_UTF16_BIG, &code);
        bool is_invisible = code == 0xfeff || code == 0x200b || code == 0x2060 || code == 0xad;
        if (is_invisible || (code == '\n' && after_return)) continue;
        if (code == '\r') text_add_char(text, '\n');
        else if (is_unusual_space(code)) text_add_char(text, ' ');
        else add_utf8(text, code ? code : REPLACEMENT_CHARACTER);
    }
}

Source *source_from_bytes(Arena *arena, const char *name, const void *bytes, size_t size) {
    Text text = {.arena = arena};
    text.bytes = vec_grow(arena, NULL, &text.capacity, size + 1, 1);
    add_normalized(&text, bytes, size);
    Source *source = NEW(arena, Source);
    *source = (Source){
        .name = arena_strdup(arena, name), .text = text_string(&text), .length = text.length};
    size_t lines = 1;
    for (size_t i = 0; i < source->length; i++) lines += source->text[i] == '\n';
    VEC_RESERVE(arena, &source->line_starts, lines);
    for (const char *line = source->text; *line; line = string_next_line(line))
        VEC_PUSH(arena, &source->line_starts, (uint32_t)(line - source->text));
    return source;
}

Source *source_from_string(Arena *arena, const char *name, const char *string) {
    return source_from_bytes(arena, name, string, strlen(string));
}

const char *source_line(const Source *source, uint32_t line, size_t *length) {
    bool exists = source && line >= 1 && line <= source->line_starts.count;
    const char *start = exists ? source->text + source->line_starts.items[line - 1] : "";
    *length = strcspn(start, "\n");
    return start;
}

void source_add_line(Text *text, const Source *source, uint32_t line, size_t width) {
    size_t length;
    const char *start = source_line(source, line, &length);
    size_t indent = strspn(start, " \t"), shown = MIN(length - indent, width);
    while (shown && (start[indent + shown] & 0xc0) == 0x80) shown--;
    text_add_printable(text, start + indent, shown);
    if (indent + shown < length) text_add(text, "...");
}

Span span_at(const Source *source, size_t offset, size_t length) {
    size_t low = 0, high = source->line_starts.count;
    if (!high) return (Span){source, 1, 1, 0};
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (source->line_starts.items[middle] <= offset) low = middle;
        else high = middle;
    }
    size_t column = offset - source->line_starts.items[low] + 1;
    return (Span){source, (uint32_t)low + 1, (uint16_t)MIN(column, UINT16_MAX),
                  (uint16_t)MIN(length, UINT16_MAX)};
}

Span span_join(Span first, Span last) {
    if (first.source == last.source && first.line == last.line && last.column >= first.column)
        first.length = (uint16_t)MIN(last.column + last.length - first.column, UINT16_MAX);
    return first;
}

size_t source_decode_character(const char *at, uint32_t *code) {
    return decode_utf8((const uint8_t *)at, strnlen(at, 4), code);
}

const char *source_describe_character(Arena *arena, const char *at) {
    uint32_t code;
    source_decode_character(at, &code);
    if (!code || code == '\n') return "the end of the line";
    if (code >= ' ' && code < 0x7f) return arena_printf(arena, "'%c'", (char)code);
    if (code == REPLACEMENT_CHARACTER) return "a byte that is not text";
    if (code >= 0x2018 && code <= 0x201f)
        return arena_printf(arena, "a typographic quote (U+%04X), which should be a plain %c", code,
                            code < 0x201c ? '\'' : '"');
    if ((code >= 0x2010 && code <= 0x2015) || code == 0x2212)
        return arena_printf(arena, "a typographic dash (U+%04X), which should be a plain -", code);
    return arena_printf(arena, "the character U+%04X", code);
}

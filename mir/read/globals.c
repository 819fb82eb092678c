/* LLVM IR's types as sizes, and its variables as bytes. */
#include "base/bits.h"
#include "mir/read/read.h"

#include <ctype.h>
#include <stdlib.h>

enum { DEEPEST_TYPE = 64, MAX_GLOBAL_BYTES = 64 << 20 };

typedef struct {
    const MirFile *file;
    const char *at;
    unsigned depth;
} Cursor;

static bool accept(Cursor *c, const char *text) {
    c->at += strspn(c->at, " ");
    if (!string_starts_with(c->at, text)) return false;
    c->at += strlen(text);
    return true;
}

static uint64_t read_number(Cursor *c) {
    char *end;
    uint64_t value = strtoull(c->at, &end, 10);
    c->at = end;
    return value;
}

static TypeLayout natural(uint64_t bytes) {
    uint64_t size = 1;
    while (size < bytes) size *= 2;
    return (TypeLayout){size, size};
}

static bool read_type(Cursor *c, TypeLayout *layout);

static bool read_members(Cursor *c, bool is_packed, TypeLayout *layout) {
    *layout = (TypeLayout){0, 1};
    while (!accept(c, "}")) {
        TypeLayout member;
        if (!read_type(c, &member)) return false;
        if (is_packed) member.alignment = 1;
        layout->size = align_up(layout->size, member.alignment) + member.size;
        layout->alignment = MAX(layout->alignment, member.alignment);
        accept(c, ",");
    }
    layout->size = align_up(layout->size, layout->alignment);
    return !is_packed || accept(c, ">");
}

static bool read_sequence(Cursor *c, bool is_vector, TypeLayout *layout) {
    uint64_t count = read_number(c);
    if (count > MAX_GLOBAL_BYTES || !accept(c, "x") || !read_type(c, layout)) return false;
    layout->size *= count;
    if (is_vector) *layout = natural(layout->size);
    return accept(c, is_vector ? ">" : "]");
}

/* LDS, scratch and 32-bit constant addresses are 4 bytes. */
static TypeLayout read_address_space(Cursor *c) {
    const char *before = c->at;
    if (!accept(c, "addrspace(")) {
        c->at = before;
        return natural(8);
    }
    uint64_t space = read_number(c);
    accept(c, ")");
    return natural(space == 2 || space == 3 || space == 5 || space == 6 ? 4 : space >= 7 ? 16 : 8);
}

static bool at_star(const Cursor *c) {
    return *c->at == '*' || string_starts_with(c->at, " addrspace(");
}

/* The cursor is after the '%'. A type that is only pointed to need not be known. */
static bool read_named_type(Cursor *c, TypeLayout *layout) {
    size_t length = mir_module_name_length(c->at);
    MirEntity *type = mir_module_find(c->file, '%', c->at, length);
    c->at += length;
    if (at_star(c)) return true;
    if (!type) return false;
    if (type->state == LAYOUT_UNREAD) {
        type->state = LAYOUT_UNKNOWN;
        if (read_type(&(Cursor){c->file, type->text, c->depth}, &type->layout))
            type->state = LAYOUT_KNOWN;
    }
    *layout = type->layout;
    return type->state == LAYOUT_KNOWN;
}

static bool read_plain_type(Cursor *c, TypeLayout *layout) {
    if (accept(c, "<{")) return read_members(c, true, layout);
    if (accept(c, "{")) return read_members(c, false, layout);
    if (accept(c, "<")) return read_sequence(c, true, layout);
    if (accept(c, "[")) return read_sequence(c, false, layout);
    if (accept(c, "%")) return read_named_type(c, layout);
    if (accept(c, "ptr")) *layout = read_address_space(c);
    else if (accept(c, "half") || accept(c, "bfloat")) *layout = natural(2);
    else if (accept(c, "float")) *layout = natural(4);
    else if (accept(c, "double")) *layout = natural(8);
    else if (accept(c, "i") && isdigit((unsigned char)*c->at)) {
        uint64_t bits = read_number(c);
        *layout = natural((MIN(bits, 1024) + 7) / 8);
        layout->alignment = MIN(layout->alignment, 8);
    } else return false;
    return true;
}

static bool read_type(Cursor *c, TypeLayout *layout) {
    if (++c->depth > DEEPEST_TYPE || !read_plain_type(c, layout)) return false;
    c->depth--;
    while (at_star(c)) {
        *layout = read_address_space(c);
        if (!accept(c, "*")) return false;
    }
    return layout->size <= MAX_GLOBAL_BYTES;
}

bool mir_module_read_type(const MirFile *file, const char **at, TypeLayout *layout) {
    Cursor cursor = {file, *at, 0};
    bool valid = read_type(&cursor, layout);
    *at = cursor.at;
    return valid;
}

/* Moves past the words before a variable's type. */
static bool skip_linkage(Cursor *c, bool *is_constant, bool *is_lds) {
    for (*is_lds = false; *c->at && *c->at != '\n'; c->at += strcspn(c->at, " \n")) {
        *is_constant = accept(c, "constant ");
        if (*is_constant || accept(c, "global ")) return true;
        *is_lds |= string_starts_with(c->at, "addrspace(3)");
    }
    return false;
}

static uint64_t declared_alignment(const char *at, TypeLayout layout) {
    for (; *at && *at != '\n'; at++)
        if (string_starts_with(at, ", align "))
            return MIN(MAX(strtoull(at + 8, NULL, 10), 1), MAX_LDS_BYTES);
    return layout.alignment;
}

uint32_t mir_module_lds_bytes(const MirFile *file) {
    uint64_t total = 0;
    for (const char *line = file->ir; *line; line += strcspn(line, "\n")) {
        line += strspn(line, " \n");
        Cursor c = {file, line, 0};
        TypeLayout layout;
        bool is_constant, is_lds;
        if (*line == '@' && skip_linkage(&c, &is_constant, &is_lds) && is_lds &&
            read_type(&c, &layout))
            total = align_up(total, declared_alignment(c.at, layout)) + layout.size;
    }
    return (uint32_t)MIN(total, MAX_LDS_BYTES);
}

static bool read_string(Cursor *c, uint8_t *bytes, uint64_t size) {
    for (uint64_t i = 0; i < size && *c->at && *c->at != '"'; i++, c->at++) {
        bytes[i] = (uint8_t)*c->at;
        if (*c->at != '\\') continue;
        if (c->at[1] == '\\') c->at++;
        else if (isxdigit((unsigned char)c->at[1]) && isxdigit((unsigned char)c->at[2])) {
            bytes[i] = (uint8_t)strtoul((char[]){c->at[1], c->at[2], 0}, NULL, 16);
            c->at += 2;
        }
    }
    return accept(c, "\"");
}

/* A float is written in decimal, or as the bits of the double with the same value. */
static bool read_scalar(Cursor *c, const char *type, uint8_t *bytes, uint64_t size) {
    uint64_t bits = 0;
    char *end;
    if (accept(c, "true")) bits = 1;
    else if (!accept(c, "false")) {
        bool is_half = accept(c, "0xH") || accept(c, "0xR"), is_hex = is_half || accept(c, "0x");
        bits = *type == 'i' ? strtoull(c->at, &end, 10)
               : is_hex     ? strtoull(c->at, &end, 16)
                            : double_bits(strtod(c->at, &end));
        if (end == c->at || size > 8) return false;
        c->at = end;
        if (*type == 'f') bits = float_bits((float)double_from_bits(bits));
    }
    store_bytes(bytes, MIN(size, 8), bits);
    return true;
}

/* constant = type value. It goes at the next offset that suits it, and must fit in `room`. */
static bool read_constant(Cursor *c, uint8_t *bytes, uint64_t room, bool is_packed,
                          uint64_t *offset) {
    const char *type = c->at + strspn(c->at, " ");
    TypeLayout layout;
    if (!read_type(c, &layout)) return false;
    uint64_t start = is_packed ? *offset : align_up(*offset, layout.alignment), inner = 0;
    *offset = start + layout.size;
    if (*offset > room) return false;
    bytes += start;
    if (accept(c, "zeroinitializer") || accept(c, "undef") || accept(c, "poison") ||
        accept(c, "null"))
        return true;
    if (accept(c, "c\"")) return read_string(c, bytes, layout.size);
    const char *close = accept(c, "<{")  ? "}>"
                        : accept(c, "{") ? "}"
                        : accept(c, "[") ? "]"
                        : accept(c, "<") ? ">"
                                         : NULL;
    if (!close) return read_scalar(c, type, bytes, layout.size);
    for (c->depth++; !accept(c, close); accept(c, ","))
        if (!read_constant(c, bytes, layout.size, close[1], &inner)) return false;
    c->depth--;
    return true;
}

bool mir_module_place_global(Arena *arena, const MirFile *file, Program *program, Symbol *symbol,
                             Diag *diag) {
    const MirEntity *variable = mir_module_find(file, '@', symbol->name, strlen(symbol->name));
    if (!variable)
        return diag_error(
            diag, symbol->first_use,
            "'@%s' is not a variable of the module, and calls are not supported in MIR",
            symbol->name);
    Cursor c = {file, variable->text, 0};
    TypeLayout layout;
    bool is_constant, is_lds;
    if (skip_linkage(&c, &is_constant, &is_lds) && !is_lds &&
        mir_module_read_type(file, &(const char *){c.at}, &layout)) {
        SectionBytes *section = is_constant ? &program->data : &program->globals;
        uint64_t start = align_up(section->count, 256), offset = 0;
        symbol->section = is_constant ? SECTION_DATA : SECTION_GLOBALS;
        symbol->position = (uint32_t)start;
        if (start + layout.size > MAX_GLOBAL_BYTES)
            return diag_error(diag, symbol->first_use,
                              "the variables take over the limit of %d MiB",
                              MAX_GLOBAL_BYTES >> 20);
        /* Scalar loads take whole dwords. */
        section->count = align_up(start + layout.size, 4);
        VEC_RESERVE(arena, section, section->count);
        if (read_constant(&c, section->items + start, layout.size, true, &offset)) return true;
    }
    return diag_error(diag, symbol->first_use, "the initial value of '@%s' is not supported in MIR",
                      symbol->name);
}

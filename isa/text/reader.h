/* What the parts of the assembly reader share. */
#pragma once

#include "isa/encoding.h"
#include "isa/text/read.h"

typedef struct {
    Arena *arena;
    Diag *diag;
    const Source *source;
    const char *text; /* the source with its comments blanked out */
    const char *at;   /* the cursor, in `text` */
    Program *program;
    Mode mode;
    Map mnemonics, symbols;
    Section section; /* SECTION_UNDEFINED in one that holds nothing we need */
    bool is_listing; /* labels are not looked up */
    uint32_t line;
    unsigned nesting;          /* of the expression being read */
    const Source *origin_file; /* the source file that annotations refer to */
    Origin origin;             /* of the instructions that follow */
} Reader;

typedef struct {
    const char *start;
    size_t length;
} Word;

/* scan.c. Whatever returns false after consuming input has left a diagnostic. */
bool scan_error(Reader *reader, const char *at, const char *format, ...) PRINTF_LIKE(3);
bool scan_expected(Reader *reader, const char *what);
/* The next character after spaces, without consuming it. */
char scan_peek(Reader *reader);
bool scan_at_line_end(Reader *reader);
void scan_to_line_end(Reader *reader);
bool scan_accept(Reader *reader, char character);
bool scan_expect(Reader *reader, char character);
/* A symbol, mnemonic or directive; empty if there is none. */
Word scan_word(Reader *reader);
bool scan_accept_word(Reader *reader, const char *word);
/* Ignores letter case. */
bool word_is(Word word, const char *text);
bool scan_string(Reader *reader, Text *contents);
/* An integer expression. */
bool scan_integer(Reader *reader, int64_t *value);
bool scan_integer_in(Reader *reader, int64_t least, int64_t most, int64_t *value);
/* The symbol of that name, added if it is new. */
uint32_t scan_symbol(Reader *reader, Word name);

/* read_operand.c */
bool read_operand(Reader *reader, Slot slot, Operand *operand);
/* Leaves the cursor alone and `operand` empty if no register is there. */
bool read_register(Reader *reader, Operand *operand);
/* read_immediate.c: the operands that have a syntax of their own. */
bool read_immediate(Reader *reader, OperandType type, Operand *operand);
/* read_instruction.c */
bool read_instruction(Reader *reader, Word mnemonic);
/* read_directive.c */
bool read_directive(Reader *reader, Word directive);
/* read_metadata.c: the YAML between the cursor and `end`. */
bool read_metadata(Reader *reader, const char *end);

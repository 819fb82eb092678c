/* What the parts of the assembly reader share. */
#pragma once

#include "isa/encoding.h"
#include "isa/text/names.h"
#include "isa/text/read.h"

#include <ctype.h>

/* A field of a descriptor whose expression names something that is defined later. */
typedef struct {
    size_t kernel;
    DescriptorField field;
    const char *text;
} LateField;

typedef struct {
    Arena *arena;
    Diag *diag;
    const Source *source;
    const char *text; /* the source with its comments blanked out */
    const char *at;   /* the cursor, in `text` */
    Program *program;
    Mode mode;
    Map mnemonics, symbols, equates;
    Map files; /* by the number that .file gives */
    VEC(LateField) late_fields;
    Section section; /* SECTION_UNDEFINED in one that holds nothing we need */
    bool is_listing; /* labels are not looked up */
    uint32_t line;
    unsigned nesting;            /* of the expression being read */
    bool may_defer, is_deferred; /* see scan_integer_if_known */
    char half;                   /* 'l' or 'h' after a register such as v1.h; else 0 */
    uint64_t next_address;       /* as objdump's comments have it; 0 if unknown */
    const Source *origin_file;   /* the source file that annotations refer to */
    Origin origin;               /* of the instructions that follow */
} Reader;

typedef struct {
    const char *start;
    size_t length;
} Word;

static inline bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_' || character == '.' ||
           character == '$';
}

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
/* A word, or any text in double quotes. */
Word scan_name(Reader *reader);
/* `name` and an opening parenthesis. */
bool scan_accept_call(Reader *reader, const char *name);
/* The symbol of that name, added if it is new. */
uint32_t scan_symbol(Reader *reader, Word name);

/* expression.c */
bool scan_integer(Reader *reader, int64_t *value);
bool scan_integer_in(Reader *reader, int64_t least, int64_t most, int64_t *value);
/* An expression with no binary operator outside parentheses. */
bool scan_primary(Reader *reader, int64_t *value);
/* A name that has no value yet is no error here. */
bool scan_integer_if_known(Reader *reader, int64_t *value, bool *is_known);
/* The expression of `.set name, ...` or `name = ...`. */
bool read_equate(Reader *reader, Word name);
/* Where that expression is; NULL if the name was never set. */
const char *equate_text(const Reader *reader, Word name);

/* file.c */
bool define_label(Reader *reader, Word name);
/* data.c */
SectionBytes *section_bytes(Program *program, Section section);
bool read_data_directive(Reader *reader, Word directive, const char *name);
/* modifier.c: up to the end of the line. */
bool read_modifiers(Reader *reader, Instruction *instruction);

/* pasted.c */
/* Takes the line if it is a heading or a label in a tool's own style. `label` may be empty. */
bool pasted_accept_line(Reader *reader, Word *label);
/* Learns from the "// ADDRESS: WORDS" after the instruction that begins at `start`. */
void pasted_read_encoding(Reader *reader, const char *start, Instruction *instruction);
/* Gives a label to each place that a branch names by its distance. */
bool pasted_label_branches(Reader *reader);

/* operand.c */
bool read_operand(Reader *reader, Slot slot, Operand *operand);
/* Leaves the cursor alone and `operand` empty if no register is there. */
bool read_register(Reader *reader, Operand *operand);
/* immediate.c: the operands that have a syntax of their own. */
bool read_immediate(Reader *reader, OperandType type, Operand *operand);
/* One of the names, or a number up to `most`. */
bool read_named(Reader *reader, const NamedValue *names, int64_t most, const char *what,
                int64_t *value);
/* instruction.c */
bool read_instruction(Reader *reader, Word mnemonic);
/* directive.c */
bool read_directive(Reader *reader, Word directive);
bool read_late_fields(Reader *reader);
/* metadata.c: the YAML between the cursor and `end`. */
bool read_metadata(Reader *reader, const char *end);

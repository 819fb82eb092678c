/* Numbers as text, from an editor, a script or a spreadsheet. Where a comma could mean two things
 * and the file does not settle which, it is refused. docs/files.md gives the rules. */
#include "cli/case/case.h"

#include <ctype.h>
#include <strings.h>

#define BLANKS " []{}"
#define DIGITS "0123456789"

enum { LONGEST_NUMBER = 400, MAX_TEXT_VALUES = 1 << 25 };

typedef struct {
    Arena *arena;
    const Source *source;
    Diag *diag;
    Values *values;
    char declared;        /* the separator that a "sep=" line or the header shows, or 0 */
    bool commas_separate; /* outside quotes */
    bool has_separators;  /* other than spaces */
    /* A value with a decimal point, and one with a decimal comma; NULL until there is one. */
    const char *with_point, *with_comma;
    const char *like_thousands; /* such as 1,250 */
    bool has_sure_comma;        /* such as 1,25 */
    /* The cells of the first row that is full, and of the first that may lack a value. */
    size_t full_cells, open_cells;
    const char *open_end;
} Table;

static Span span_of(const Table *table, const char *at) {
    return span_at(table->source, (size_t)(at - table->source->text),
                   strcspn(at, BLANKS "\t\n;\""));
}

/* Whether the number, up to the separator and just past it, could have its thousands grouped. */
static bool groups_thousands(const char *number, const char *separator) {
    number += *number == '-' || *number == '+';
    size_t digits = strspn(number, DIGITS);
    return *number != '0' && digits >= 1 && digits <= 3 && number + digits == separator &&
           *separator && strspn(separator + 1, DIGITS) == 3;
}

static bool is_comment(const char *line) {
    line += strspn(line, " \t");
    /* A spreadsheet's #N/A and #DIV/0! are no comments. */
    return (line[0] == '#' && !isupper((unsigned char)line[1])) || string_starts_with(line, "```");
}

/* A word that means a number, or the lack of one. */
static bool is_value_word(const char *word, size_t length) {
    static const char *const words[] = {"nan", "inf", "infinity", "n/a", "na", "null", "none"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strlen(words[i]) == length && strncasecmp(word, words[i], length) == 0) return true;
    return false;
}

/* A title or a header: every cell that is not empty starts as a name does. */
static bool is_heading(const char *line) {
    for (const char *at = line; *(at += strspn(at, BLANKS "\t,;\"")) && *at != '\n';) {
        bool is_name = isalpha((unsigned char)*at) || strchr("_(%", *at) ||
                       (*at & 0x80 && !string_starts_with(at, "\u2212"));
        size_t word = strcspn(at, BLANKS "\t\n,;\"");
        if (!is_name || is_value_word(at, word)) return false;
        at += strcspn(at, "\t\n,;");
    }
    return true;
}

/* Returns the first line of data. */
static const char *skip_headings(Table *table) {
    const char *line = table->source->text;
    bool is_stated = false;
    for (; *line && (is_comment(line) || is_heading(line)); line = string_next_line(line)) {
        if (is_stated || is_comment(line) || *line == '\n') continue;
        const char *after_quotes = *line == '"' ? line + 1 + strcspn(line + 1, "\"\n") : line;
        char separator = after_quotes[strcspn(after_quotes, ",;\t\n")];
        is_stated = string_starts_with(line, "sep=");
        table->declared = (char)(separator == '\n' ? 0 : separator);
    }
    return line;
}

/* What the commas outside quotes look like. */
typedef struct {
    const char *doubtful; /* the first word with just one, between digits */
    bool are_separators;  /* some word cannot be one number */
    bool has_semicolons, has_tabs;
} Commas;

static void survey_word(Commas *commas, const char *word, size_t length) {
    length -= length && word[length - 1] == ',';
    const char *comma = memchr(word, ',', length);
    if (!comma) return;
    bool is_between_digits =
        comma > word && isdigit((unsigned char)comma[-1]) && isdigit((unsigned char)comma[1]);
    if (!is_between_digits || memchr(comma + 1, ',', length - (size_t)(comma + 1 - word)) ||
        memchr(word, '.', length))
        commas->are_separators = true;
    else if (!commas->doubtful) commas->doubtful = word;
}

static Commas survey(const char *data) {
    Commas commas = {0};
    for (const char *line = data; *line; line = string_next_line(line)) {
        if (is_comment(line)) continue;
        for (const char *at = line + strspn(line, " \t"); *at && *at != '\n';) {
            size_t length = strcspn(at, BLANKS "\t\n;\"");
            survey_word(&commas, at, length);
            commas.has_semicolons |= *at == ';';
            commas.has_tabs |= *at == '\t' && at[1] && at[1] != '\n';
            if (*at == '"') length = 1 + strcspn(at + 1, "\"\n");
            at += MAX(length, 1) + (*at == '"' && at[length] == '"');
        }
    }
    return commas;
}

static bool choose_separators(Table *table, const char *data) {
    Commas commas = survey(data);
    bool has_others =
        commas.has_semicolons || commas.has_tabs || (table->declared && table->declared != ',');
    table->has_separators = has_others || commas.doubtful || commas.are_separators;
    table->commas_separate = !has_others || table->declared == ',' || !commas.doubtful;
    if (has_others && commas.are_separators) table->commas_separate = table->declared == ',';
    if (has_others || table->declared || commas.are_separators || !commas.doubtful ||
        !element_is_float(table->values->element))
        return true;
    Span span = span_of(table, commas.doubtful);
    diag_error(table->diag, span, "'%.*s' could be two values, or one with a decimal comma",
               MIN(span.length, 60), commas.doubtful);
    return diag_help(table->diag, "start the file with the line 'sep=,' for two values, or 'sep=;' "
                                  "for one");
}

static bool refuse_grouping(const Table *table, const char *at) {
    diag_error(table->diag, span_of(table, at), "this number seems to have its thousands grouped");
    return diag_help(table->diag, "save the numbers without grouping, and with one kind of "
                                  "separator between them");
}

/* Turns a decimal comma in `word`, which is a copy of the text at `at`, into a point. */
static bool settle_decimal_mark(Table *table, const char *at, char *word) {
    char *comma = strchr(word, ','), *point = strchr(word, '.');
    if (comma && (point || strchr(comma + 1, ','))) return refuse_grouping(table, at);
    if (point) table->with_point = at;
    if (comma) table->with_comma = at;
    if (table->with_point && table->with_comma) {
        diag_error(table->diag, span_of(table, table->with_point),
                   "this has a point, but line %u has a decimal comma",
                   span_of(table, table->with_comma).line);
        return diag_help(table->diag, "save the numbers with one decimal mark, and no grouping");
    }
    if (!comma) return true;
    if (!groups_thousands(word, comma)) table->has_sure_comma = true;
    else if (!table->like_thousands) table->like_thousands = at;
    *comma = '.';
    return true;
}

static bool add_value(Table *table, const char *at, size_t length) {
    char word[LONGEST_NUMBER + 1] = {0};
    memcpy(word, at, MIN(length, LONGEST_NUMBER));
    if (table->values->count == MAX_TEXT_VALUES) {
        diag_error(table->diag, span_of(table, at),
                   "this file has more than the limit of %d values", MAX_TEXT_VALUES);
        return diag_help(table->diag, "a file of raw bytes may be larger");
    }
    if (!settle_decimal_mark(table, at, word)) return false;
    uint64_t bits = 0;
    Element element = table->values->element;
    const char *problem =
        length > LONGEST_NUMBER ? "is too long" : element_parse(element, word, &bits);
    if (!problem) {
        values_add(table->arena, table->values, bits);
        return true;
    }
    memcpy(word, at, MIN(length, LONGEST_NUMBER));
    Span span = span_at(table->source, (size_t)(at - table->source->text), length);
    value_error(table->diag, span, element, word, problem);
    return !table->values->count &&
           diag_help(table->diag, "if this line is not data, start it with '# '");
}

static bool refuse_empty_cell(const Table *table, const char *at) {
    return diag_error(table->diag, span_of(table, at), "a value is missing here");
}

/* Returns the end of the value, or NULL. */
static const char *read_value(Table *table, const char *at) {
    if (*at == '"') {
        const char *end = at + 1 + strcspn(at + 1, "\"\n");
        if (*end == '"') return add_value(table, at + 1, (size_t)(end - at - 1)) ? end + 1 : NULL;
    }
    const char *end = at + strcspn(at, table->commas_separate ? BLANKS "\t\n;," : BLANKS "\t\n;");
    /* 12 500 is two values only where spaces are what separates, and 4,000 hardly ever is. */
    if (groups_thousands(at, end) && ((*end == ' ' && table->has_separators) ||
                                      (*end == ',' && end[1] == '0' && !table->declared)))
        return refuse_grouping(table, at) ? end : NULL;
    return add_value(table, at, (size_t)(end - at)) ? end : NULL;
}

static bool read_row(Table *table, const char *at) {
    const char *line = at;
    size_t cells = 1, first = table->values->count;
    const char *empty = NULL;
    bool is_filled = false;
    while (*(at += strspn(at, BLANKS "\t")) && *at != '\n') {
        if (*at == ';' || (*at == ',' && table->commas_separate)) {
            if (!is_filled && !empty) empty = at;
            is_filled = false;
            cells++;
            at++;
        } else if (string_starts_with(at, "\"\"")) at += 2;
        else if (empty) return refuse_empty_cell(table, empty);
        else if (!(at = read_value(table, at))) return false;
        else is_filled = true;
    }
    size_t count = table->values->count - first;
    if (!count) return true;
    /* Tabs may only be lining numbers up, so an empty cell shows as a row that is short. */
    if (cells == 1) {
        for (; line < at; line++) cells += *line == '\t';
        is_filled = count >= cells;
    }
    if (is_filled && !table->full_cells) table->full_cells = cells;
    if (!is_filled && !table->open_end) {
        table->open_cells = cells;
        table->open_end = at;
    }
    /* A separator may end a line, but not where the other rows have a value after it. */
    return !table->open_end || table->open_cells != table->full_cells ||
           refuse_empty_cell(table, table->open_end);
}

bool data_text_read(Arena *arena, const Source *source, Values *values, Diag *diag) {
    Table table = {.arena = arena, .source = source, .diag = diag, .values = values};
    const char *data = skip_headings(&table);
    if (!choose_separators(&table, data)) return false;
    for (const char *line = data; *line; line = string_next_line(line))
        if (!is_comment(line) && !read_row(&table, line)) return false;
    if (!table.like_thousands || table.has_sure_comma || string_starts_with(source->text, "sep=;"))
        return true;
    diag_error(diag, span_of(&table, table.like_thousands),
               "this comma could mark decimals or thousands");
    return diag_help(diag, "for decimals, start the file with the line 'sep=;'; otherwise save the "
                           "numbers without grouping");
}

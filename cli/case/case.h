/* A case: a launch, and what it should leave behind. docs/files.md gives the format. */
#pragma once

#include "cli/case/json.h"
#include "cli/options/options.h"
#include "sim/run.h"

typedef struct {
    uint64_t bits;
    bool matches_anything;
} Expected;

typedef struct {
    size_t argument; /* from 1; 0 for registers */
    Operand registers;
    const char *register_name;
    unsigned shift;      /* 16 for the high half of a register */
    bool for_every_lane; /* one value stands for all the launched lanes */
    Element element;
    VEC(Expected) values;
    double ulp, tolerance;
    uint64_t mask; /* the bits to compare */
} Expectation;

typedef struct {
    Launch launch;
    VEC(Expectation) expectations;
    /* For a launch made from options: what each argument holds, in the words of --arg. */
    Strings descriptions;
    bool has_default_grid;
    VEC(bool) has_default_size; /* for each argument */
} Case;

/* One case of a case file, not yet read. */
typedef struct {
    const Source *source;
    const cJSON *own, *defaults;
} CaseEntry;

typedef VEC(CaseEntry) CaseEntries;

/* What a case says about its program. Whatever it leaves out is NULL or 0. */
typedef struct {
    const char *name, *path, *kernel;
    const Source *assembly;
    Strings compiler_options;
    Mode mode;
    Span path_span, kernel_span;
} CaseHeader;

/* case_file.c. The entries point into `root`. */
bool case_list(Arena *arena, const Source *source, const cJSON *root, CaseEntries *entries,
               Diag *diag);
bool case_read_header(Arena *arena, const CaseEntry *entry, CaseHeader *header, Diag *diag);
bool case_read_launch(Arena *arena, const CaseEntry *entry, Mode mode, Case *test, Diag *diag);
/* case_values.c: "args", "registers" and "expect_registers". */
bool case_read_arguments(Arena *arena, JsonFile file, const cJSON *list, Case *test);
bool case_read_registers(Arena *arena, JsonFile file, const cJSON *object, Mode mode, Case *test);
bool case_read_expected_registers(Arena *arena, JsonFile file, const cJSON *object, Mode mode,
                                  Case *test);

/* buffer.c. Gives a buffer argument `count` zeros, within the limit on all buffers together. */
bool buffer_allocate(Arena *arena, const Launch *launch, Argument *argument, uint64_t count,
                     Diag *diag);
static inline size_t buffer_count(const Argument *argument) {
    return argument->size / element_size(argument->element);
}
uint64_t buffer_get(const Argument *argument, size_t index);
void buffer_set(const Argument *argument, size_t index, uint64_t bits);
/* Repeats the first `count` elements to the end. */
void buffer_repeat(const Argument *argument, size_t count);
void buffer_count_up(const Argument *argument, uint64_t first_bits);

/* Numbers that the user gave, packed as in a buffer. Start with the element alone. */
typedef struct {
    Element element;
    uint8_t *bytes;
    size_t count, capacity;
} Values;

void values_add(Arena *arena, Values *values, uint64_t bits);
uint64_t values_get(const Values *values, size_t index);
/* Reports the `problem` that element_parse found with `word`. */
bool value_error(Diag *diag, Span span, Element element, const char *word, const char *problem);
/* Makes the values the buffer, without a copy. */
bool buffer_adopt(const Launch *launch, Argument *argument, const Values *values, Diag *diag);

/* data_file.c. A file is text if it is named .txt, .csv or .tsv, and otherwise raw bytes. */
bool data_file_read(Arena *arena, const char *path, Span blame, Values *values, Diag *diag);
bool data_file_write(const char *path, const Argument *argument, Diag *diag);
/* data_text.c */
bool data_text_read(Arena *arena, const Source *source, Values *values, Diag *diag);

/* argument_option.c */
typedef struct {
    Arena *arena;
    const Kernel *kernel;
    Case *test;
    Diag *diag;
} CaseBuilder;

/* `text` is what follows the = of --arg, and is empty for the default. */
bool case_build_argument(CaseBuilder *b, size_t index, const char *text, Span span);
/* Reads one value or more. */
bool case_read_list(CaseBuilder *b, const char *list, Element element, Span span, Values *values);

/* launch_options.c */
extern const OptionSpec launch_options[];
/* Applies --grid, --arg and the like. Without a case file, it fills in defaults as well. */
bool case_apply_options(Arena *arena, const Options *options, const Kernel *kernel,
                        bool has_case_file, Case *test, Diag *diag);
/* The index of the argument that "NAME=REST" names, and REST. */
bool case_find_argument(const Kernel *kernel, const Option *option, size_t *index,
                        const char **rest, Diag *diag);

/* expect.c: adds a finding for each expectation that the run missed. */
void case_check(Arena *arena, const Case *test, const Wave *first_wave, Findings *findings);

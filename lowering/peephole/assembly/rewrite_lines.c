/* The text of the new code: the old text, but for the lines whose labels or instruction changed. */
#include "isa/text/print.h"
#include "isa/text/read.h"
#include "lowering/peephole/assembly/assembly.h"
#include "lowering/peephole/editor/editor.h"

/* The entries of the code that belong to one line. */
typedef struct {
    const Instruction *first, *end;
} Entries;

typedef struct {
    Arena *scratch;
    Text *text;
    const Program *program;
    const char *line;
    size_t length;
    const char *bare; /* the line with its comments blanked out */
    Entries old, new;
} Rewriter;

static void take_entries(Entries *entries, const Instructions *code, uint32_t line) {
    entries->first = entries->end;
    while (entries->end < code->items + code->count && entries->end->line <= line) entries->end++;
}

bool is_as_it_was(const Instruction *a, const Instruction *b) {
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        if (!operand_equal(a->src[i], b->src[i])) return false;
    return a->opcode == b->opcode && operand_equal(a->dst[0], b->dst[0]);
}

static bool has_equal(Entries entries, const Instruction *wanted) {
    for (const Instruction *entry = entries.first; entry < entries.end; entry++)
        if (is_as_it_was(entry, wanted)) return true;
    return false;
}

static bool is_unchanged(const Rewriter *rewriter) {
    Entries old = rewriter->old, new = rewriter->new;
    if (old.end - old.first != new.end - new.first) return false;
    while (old.first < old.end)
        if (!is_as_it_was(old.first++, new.first++)) return false;
    return true;
}

static size_t skip_spaces(const Rewriter *rewriter, size_t at) {
    return at + strspn(rewriter->bare + at, " \t");
}

/* With its colon. A name in quotes may hold colons of its own. */
static size_t label_length(const char *label) {
    size_t quoted = *label == '"' ? 1 + strcspn(label + 1, "\"\n") : 0;
    return quoted + strcspn(label + quoted, ":\n") + 1;
}

/* Copies the labels that are left, and returns where the rest of the line starts. */
static size_t copy_labels(Rewriter *rewriter) {
    const Instruction *kept = rewriter->new.first;
    size_t copied = 0;
    for (const Instruction *label = rewriter->old.first;
         label < rewriter->old.end && label->opcode == OP_label; label++) {
        bool is_kept = kept != rewriter->new.end &&is_as_it_was(kept, label);
        kept += is_kept;
        const char *name = rewriter->program->symbols.items[label->src[0].index].name;
        size_t start = skip_spaces(rewriter, copied);
        size_t end = start + label_length(rewriter->bare + start);
        if (!*name || end > rewriter->length) continue;
        text_append(rewriter->text, rewriter->line + copied, (is_kept ? end : start) - copied);
        copied = end;
    }
    return copied;
}

/* With the annotation that our own printer gives it, from the last line that that prints. */
static void add_annotated(Rewriter *rewriter, const Instruction *instruction) {
    Instruction copy = *instruction;
    Program alone = *rewriter->program;
    alone.code = (Instructions){&copy, 1, 1};
    Text printed = {.arena = rewriter->scratch};
    print_code(&printed, &alone);
    text_truncate(&printed, printed.length - 1);
    const char *last = strrchr(printed.bytes, '\n');
    last = last ? last + 1 : printed.bytes;
    text_add(rewriter->text, last + strspn(last, " "));
}

static void rewrite_line(Rewriter *rewriter) {
    Text *text = rewriter->text;
    const char *line = rewriter->line;
    size_t line_start = text->length, rest = copy_labels(rewriter), end = rewriter->length;
    if (rewriter->old.end[-1].opcode != OP_label) {
        size_t start = skip_spaces(rewriter, rest);
        while (end > start && strchr(" \t", rewriter->bare[end - 1])) end--;
        bool is_annotated = rewriter->old.end[-1].origin.span.line &&
                            string_starts_with(line + end + strspn(line + end, " "), "; [");
        text_append(text, line + rest, start - rest);
        bool is_first = true;
        for (const Instruction *each = rewriter->new.first; each < rewriter->new.end; each++) {
            if (each->opcode == OP_label) continue;
            if (!is_first) text_printf(text, "\n%.*s", (int)strspn(line, " \t"), line);
            is_first = false;
            if (is_annotated) add_annotated(rewriter, each);
            else if (has_equal(rewriter->old, each)) text_append(text, line + start, end - start);
            else print_instruction(text, rewriter->program, each);
        }
        rest = is_annotated ? rewriter->length : end;
    }
    text_append(text, line + rest, rewriter->length - rest);
    const char *written = text_string(text) + line_start;
    if (written[strspn(written, " \t")]) text_add_char(text, '\n');
    else text_truncate(text, line_start);
}

void rewrite_lines(Text *text, const Program *old, const Program *program) {
    const Source *source = old->assembly;
    Arena scratch = {0};
    const char *bare = assembly_without_comments(&scratch, source);
    Rewriter rewriter = {.scratch = &scratch,
                         .text = text,
                         .program = program,
                         .old.end = old->code.items,
                         .new.end = program->code.items};
    /* Room for it all at once, since each doubling would leave its old copy in the arena. */
    text->bytes = vec_grow(text->arena, text->bytes, &text->capacity,
                           text->length + source->length + source->length / 8 + 1, 1);
    for (uint32_t line = 1; line <= source->line_starts.count; line++) {
        rewriter.line = source_line(source, line, &rewriter.length);
        rewriter.bare = bare + (rewriter.line - source->text);
        take_entries(&rewriter.old, &old->code, line);
        take_entries(&rewriter.new, &program->code, line);
        if (!is_unchanged(&rewriter)) rewrite_line(&rewriter);
        else
            text_append(text, rewriter.line,
                        rewriter.length + (rewriter.line[rewriter.length] == '\n'));
    }
    arena_free(&scratch);
}

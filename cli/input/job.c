#include "cli/input/job.h"

#include "base/file.h"
#include "cli/options/mode_options.h"
#include "cli/simulate.h"

/* A bare kernel's default buffers grow until it stays inside them, within these limits. */
enum { MOST_PROBED_ITEMS = 1 << 14, MOST_GROWN_ELEMENTS = 1 << 16, PROBE_STEPS = 1 << 20 };

const OptionSpec input_options[] = {
    {"--program", "FILE", "run this instead of the case's own program", 0},
    {"--case", "NAME", "only the cases of that name", 0},
    {0},
};

static bool keep_named(Input *input, const char *name, Diag *diag) {
    size_t kept = 0;
    VEC_FOR(entry, &input->entries) {
        const char *own = cJSON_GetStringValue(json_member(entry->own, "name"));
        if (own && string_equal(own, name)) input->entries.items[kept++] = *entry;
    }
    input->entries.count = kept;
    return kept || diag_error(diag, (Span){0}, "'%s' has no case named '%s'", input->path, name);
}

bool input_open(Arena *arena, const char *path, const Options *options, Input *input, Diag *diag) {
    *input = (Input){.path = path, .arena = arena};
    if (path_has_extension(path, ".json")) {
        const Source *source = file_read_source(arena, path, (Span){0}, diag);
        input->root = source ? json_parse((JsonFile){source, diag}) : NULL;
        if (!input->root || !case_list(arena, source, input->root, &input->entries, diag))
            return false;
    } else VEC_PUSH(arena, &input->entries, {0});
    const char *name = option_text(options, "--case");
    return !name || keep_named(input, name, diag);
}

void input_close(Input *input) {
    cJSON_Delete(input->root);
    arena_free(&input->program_arena);
}

bool input_check_single(const Input *input, Diag *diag) {
    return input->entries.count == 1 ||
           diag_error(diag, span_of_file(input->entries.items[0].source),
                      "this file has %zu cases; choose one with --case NAME", input->entries.count);
}

/* A line that is a comment, in any of our languages, and starts with "wavesim:". */
static bool read_comment_options(Arena *arena, const Source *source, Options *options, Diag *diag) {
    static const char mark[] = "wavesim:";
    static const OptionSpec *const tables[] = {JOB_OPTIONS, simulation_options, NULL};
    for (const char *at = source->text; (at = strstr(at, mark)); at++) {
        const char *start = at;
        while (start > source->text && strchr(" \t/;#*", start[-1])) start--;
        if ((start > source->text && start[-1] != '\n') || start + strspn(start, " \t") == at)
            continue;
        size_t length = strcspn(at, "\n");
        for (size_t i = 0; i < length; i++)
            if (at[i] == '*' && at[i + 1] == '/') length = i;
        Span span = span_at(source, (size_t)(at - source->text), length);
        Strings words = {0};
        if (!string_split_words(
                arena, arena_strndup(arena, at + strlen(mark), length - strlen(mark)), &words))
            return diag_error(diag, span, "a quote is left open");
        if (!options_parse(arena, tables, &words, span, options, diag)) return false;
    }
    return true;
}

static const Source *read_program_text(Arena *arena, Input *input, const LoadRequest *request,
                                       Diag *diag) {
    if (!string_equal(request->path, "-"))
        return file_read_source(arena, request->path, request->blame, diag);
    if (!input->standard_input)
        input->standard_input = file_read_source(input->arena, "-", request->blame, diag);
    return input->standard_input;
}

static bool load_or_reuse(Arena *arena, Input *input, Job *job, Diag *diag) {
    LoadRequest request = job->request;
    Text key = {.arena = arena};
    text_printf(&key, "%s\n%s %u\n%s\n", request.path,
                request.mode.target ? request.mode.target->name : "", request.mode.wave_size,
                request.source ? request.source->text : "");
    /* Of MIR, only the one function is loaded. */
    if (request.kernel && load_is_mir(&request)) text_printf(&key, "%s\n", request.kernel);
    VEC_FOR(word, &request.compiler_options) text_printf(&key, "%s\n", *word);
    if (!input->program_key || !string_equal(input->program_key, text_string(&key))) {
        Arena *lasting = &input->program_arena;
        arena_free(lasting);
        input->program_key = NULL;
        request.path = arena_strdup(lasting, request.path);
        if (request.source)
            request.source = source_from_bytes(lasting, request.source->name, request.source->text,
                                               request.source->length);
        if (!load_program(lasting, &request, &input->loaded, diag)) return false;
        input->program_key = arena_strdup(lasting, text_string(&key));
    }
    job->loaded = input->loaded;
    return true;
}

bool job_check_pass_options(const Job *job, Diag *diag) {
    if (job->loaded.unit || option_find(&job->options, "--against")) return true;
    for (const OptionSpec *spec = pass_options; spec->name; spec++)
        if (option_find(&job->options, spec->name))
            return diag_error(diag, (Span){0},
                              "%s is for wavesim's own lowering, which this program skips",
                              spec->name);
    return true;
}

bool job_load(Arena *arena, Input *input, size_t index, const Options *options, Job *job,
              Diag *diag) {
    const CaseEntry *entry = &input->entries.items[index];
    CaseHeader header = {.name = "", .path = entry->source ? NULL : input->path};
    bool has_header = !entry->source || case_read_header(arena, entry, &header, diag);
    *job = (Job){
        .file = input->path, .name = header.name, .own_program = header.path ? header.path : ""};
    if (!has_header) return false;
    LoadRequest *request = &job->request;
    *request = (LoadRequest){header.path,   header.assembly,         header.path_span, header.mode,
                             header.kernel, header.compiler_options, &job->options};
    if (option_find(options, "--program")) {
        request->path = option_text(options, "--program");
        request->blame = (Span){0};
    } else if (header.assembly) request->path = "-";
    else if (!header.path)
        return diag_error(diag, header.path_span, "this case has no \"program\"");
    if (!load_is_binary(request->path) && (!header.assembly || option_find(options, "--program"))) {
        request->source = read_program_text(arena, input, request, diag);
        if (!request->source) return false;
    }
    /* A case file describes the whole launch, so the program's comments count only without one. */
    if (!entry->source && request->source &&
        !read_comment_options(arena, request->source, &job->options, diag))
        return false;
    VEC_FOR(option, &options->given) VEC_PUSH(arena, &job->options.given, *option);
    if (!compiler_add_options(arena, &job->options, &request->compiler_options, diag)) return false;
    const Option *kernel = option_find(&job->options, "--kernel");
    if (kernel) request->kernel = kernel->value;
    job->test.launch.span = kernel && kernel->span.source ? kernel->span : header.kernel_span;
    return mode_from_options(&job->options, &request->mode, diag) &&
           load_or_reuse(arena, input, job, diag);
}

/* Returns the argument that a trial run overran, if it may grow, and the length it needs. */
static Argument *find_short_buffer(Job *job, uint64_t *wanted) {
    Arena scratch = {0};
    Diag ignored = {.arena = &scratch};
    Launch trial;
    RunResult result = {0};
    Argument *found = NULL;
    if (launch_copy(&scratch, &job->test.launch, &trial, &ignored)) {
        trial.max_steps = MIN(trial.max_steps, PROBE_STEPS);
        Dispatch *dispatch =
            dispatch_load(&scratch, job->loaded.program, job->kernel, &trial, LANES_BEST, &ignored);
        if (dispatch) run_dispatch(&scratch, dispatch, &(RunOptions){0}, &result, &ignored);
    }
    VEC_FOR(fault, &result.findings) {
        if (!fault->argument || fault->byte_offset < 0 ||
            !job->test.has_default_size.items[fault->argument - 1])
            continue;
        found = &job->test.launch.arguments.items[fault->argument - 1];
        for (*wanted = 2 * buffer_count(found);
             *wanted * element_size(found->element) <= (uint64_t)fault->byte_offset;)
            *wanted *= 2;
    }
    arena_free(&scratch);
    return found && *wanted <= MOST_GROWN_ELEMENTS ? found : NULL;
}

/* A length that we guessed is no reason to call the kernel wrong. */
static bool grow_default_buffers(Arena *arena, Job *job, Diag *diag) {
    Case *test = &job->test;
    bool any = false;
    VEC_FOR(is_default, &test->has_default_size) any |= *is_default;
    if (!any || launch_item_count(&test->launch) > MOST_PROBED_ITEMS) return true;
    uint64_t wanted;
    for (Argument *argument; (argument = find_short_buffer(job, &wanted));) {
        if (!buffer_allocate(arena, &test->launch, argument, wanted, diag)) return false;
        if (string_equal(test->descriptions.items[argument - test->launch.arguments.items], "iota"))
            buffer_count_up(argument, 0);
    }
    return true;
}

bool job_prepare(Arena *arena, Input *input, size_t index, const Options *options, Job *job,
                 Diag *diag) {
    if (!job_load(arena, input, index, options, job, diag) || !job_check_pass_options(job, diag))
        return false;
    const CaseEntry *entry = &input->entries.items[index];
    const Program *program = job->loaded.program;
    Launch *launch = &job->test.launch;
    if (!launch->span.source) launch->span = span_of_file(job->loaded.source);
    job->kernel = program_find_kernel(program, job->request.kernel, launch->span, diag);
    return job->kernel &&
           (!entry->source || case_read_launch(arena, entry, program->mode, &job->test, diag)) &&
           case_apply_options(arena, &job->options, job->kernel, entry->source != NULL, &job->test,
                              diag) &&
           launch_fit(arena, launch, job->kernel, diag) && grow_default_buffers(arena, job, diag);
}

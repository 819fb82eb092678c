#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* Reads until the end or past the limit, into memory from malloc. NULL with errno set. */
static uint8_t *read_all(int file, size_t limit, size_t *size) {
    uint8_t *bytes = NULL;
    *size = 0;
    for (size_t capacity = 0;;) {
        if (*size == capacity) {
            capacity = MIN(MAX(capacity * 2, 16384), limit + 1);
            uint8_t *larger = realloc(bytes, capacity);
            if (!larger) break;
            bytes = larger;
        }
        ssize_t got = read(file, bytes + *size, capacity - *size);
        if (got < 0 && errno != EINTR) break;
        *size += (size_t)MAX(got, 0);
        if (got == 0 || *size > limit) return bytes;
    }
    free(bytes);
    return NULL;
}

uint8_t *file_read(Arena *arena, const char *path, size_t limit, size_t *size, Span blame,
                   Diag *diag) {
    bool is_input = string_equal(path, "-");
    int file = is_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    uint8_t *bytes = file < 0 ? NULL : read_all(file, limit, size);
    uint8_t *kept =
        bytes && *size <= limit ? arena_try_alloc(arena, *size + 1, sizeof(uint64_t)) : NULL;
    if (kept) memcpy(kept, bytes, *size);
    else if (bytes && *size > limit)
        diag_error(diag, blame, "'%s' is larger than the limit of %zu MiB", path, limit >> 20);
    else diag_error(diag, blame, "cannot read '%s': %s", path, strerror(errno));
    free(bytes);
    if (file >= 0 && !is_input) close(file);
    return kept;
}

Source *file_read_source(Arena *arena, const char *path, Span blame, Diag *diag) {
    Arena raw = {0};
    size_t size;
    uint8_t *bytes = file_read(&raw, path, MAX_TEXT_FILE_BYTES, &size, blame, diag);
    Source *source =
        bytes ? source_from_bytes(arena, string_equal(path, "-") ? "<stdin>" : path, bytes, size)
              : NULL;
    arena_free(&raw);
    return source;
}

static bool write_and_close(FILE *file, const void *bytes, size_t size) {
    if (!file) return false;
    bool written = !size || fwrite(bytes, size, 1, file) == 1;
    return (file == stdout ? fflush(file) : fclose(file)) == 0 && written;
}

static bool replace_file(Arena *arena, const char *path, const void *bytes, size_t size) {
    char *link_target = realpath(path, NULL);
    path = arena_strdup(arena, link_target ? link_target : path);
    free(link_target);
    const char *draft = arena_printf(arena, "%s.%ld.part", path, (long)getpid());
    if (write_and_close(fopen(draft, "wb"), bytes, size) && rename(draft, path) == 0) return true;
    int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

bool file_write(const char *path, const void *bytes, size_t size, Diag *diag) {
    struct stat status;
    bool written;
    if (string_equal(path, "-")) written = write_and_close(stdout, bytes, size);
    else if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) /* a device or a pipe */
        written = write_and_close(fopen(path, "wb"), bytes, size);
    else written = replace_file(diag->arena, path, bytes, size);
    return written || diag_error(diag, (Span){0}, "cannot write '%s': %s", path, strerror(errno));
}

bool file_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *path_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_beside(Arena *arena, const char *file, const char *path) {
    int folder_length = path[0] == '/' ? 0 : (int)(path_base_name(file) - file);
    return arena_printf(arena, "%.*s%s", folder_length, file, path);
}

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

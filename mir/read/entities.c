/* Finding things in the LLVM IR that comes with MIR. LLVM prints each on a line of its own. */
#include "mir/read/read.h"

enum { LONGEST_NAME = 4096 };

typedef struct {
    char bytes[1 + LONGEST_NAME];
    size_t length;
} Key;

static void make_key(Key *key, char sigil, const char *name, size_t length) {
    if (length >= 2 && name[0] == '"' && name[length - 1] == '"') {
        name++;
        length -= 2;
    }
    key->length = 1 + MIN(length, LONGEST_NAME);
    key->bytes[0] = sigil;
    memcpy(key->bytes + 1, name, key->length - 1);
}

size_t mir_module_name_length(const char *at) {
    if (*at != '"') return strcspn(at, " ,()]}>*=\n");
    size_t length = 1 + strcspn(at + 1, "\"\n");
    return length + (at[length] == '"');
}

static void add_entity(Arena *arena, MirFile *file, char sigil, const char *name,
                       MirEntity entity) {
    Key key;
    make_key(&key, sigil, name, mir_module_name_length(name));
    void **slot = map_slot(arena, &file->entities, key.bytes, key.length);
    if (!*slot) *slot = arena_copy(arena, &entity, sizeof entity);
}

static void index_line(Arena *arena, MirFile *file, const char *line) {
    if (string_starts_with(line, "define ")) {
        const char *head = arena_strndup(arena, line, strcspn(line, "\n")),
                   *name = strchr(head, '@');
        if (name)
            add_entity(arena, file, 'f', name + 1,
                       (MirEntity){head, .is_kernel = strstr(head, " amdgpu_kernel ") != NULL});
        return;
    }
    if (string_starts_with(line, "attributes #")) line += strlen("attributes ");
    if (!*line || !strchr("@%#!", *line)) return;
    const char *value = line + 1 + mir_module_name_length(line + 1);
    value += strspn(value, " ");
    if (*value != '=') return;
    value += 1 + strspn(value + 1, " ");
    if (*line != '%') add_entity(arena, file, *line, line + 1, (MirEntity){.text = value});
    else if (string_starts_with(value, "type "))
        add_entity(arena, file, '%', line + 1, (MirEntity){.text = value + strlen("type ")});
}

void mir_module_index(Arena *arena, MirFile *file) {
    for (const char *line = file->ir; *(line += strspn(line, " \t\n")); line += strcspn(line, "\n"))
        index_line(arena, file, line);
}

MirEntity *mir_module_find(const MirFile *file, char sigil, const char *name, size_t length) {
    Key key;
    make_key(&key, sigil, name, length);
    return map_get(&file->entities, key.bytes, key.length);
}

const char *mir_module_attached(Arena *arena, const MirFile *file, const char *definition,
                                const char *key) {
    const char *at = strstr(definition, key);
    if (!at) return "";
    at += strlen(key);
    const MirEntity *entity = mir_module_find(file, at[-1], at, strspn(at, "0123456789"));
    return entity ? arena_strndup(arena, entity->text, strcspn(entity->text, "\n")) : "";
}

const char *mir_module_definition(Arena *arena, const MirFile *file, const char *function) {
    const MirEntity *entity = mir_module_find(file, 'f', function, strlen(function));
    return entity ? arena_printf(arena, "%s\n%s", entity->text,
                                 mir_module_attached(arena, file, entity->text, " #"))
                  : NULL;
}

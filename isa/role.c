#include "isa/role.h"

static const struct {
    const char *word, *sentence;
} roles[ROLE_COUNT] = {
#define ROLE(name, word, sentence) {word, sentence},
    ROLES(ROLE)
#undef ROLE
};

const char *role_word(Role role) {
    return roles[role].word;
}

const char *role_sentence(Role role) {
    return roles[role].sentence;
}

Role role_find(const char *word, size_t length) {
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (strlen(roles[role].word) == length && memcmp(roles[role].word, word, length) == 0)
            return role;
    return ROLE_NONE;
}

/* Most changes to bytes end in a syntax error. Changing whole words, numbers and lines keeps an
 * input readable, so that the fuzzer also reaches the passes and the simulator. */
#include "base/containers/arena.h"
#include "base/random.h"

#include <ctype.h>
#include <string.h>

size_t LLVMFuzzerMutate(char *bytes, size_t size, size_t room);

typedef struct {
    const char *start;
    size_t length;
} Piece;

typedef enum { PIECE_NUMBER, PIECE_WORD, PIECE_LINE } PieceKind;

static bool belongs(char character, PieceKind kind) {
    if (kind == PIECE_LINE) return character != '\n';
    return kind == PIECE_NUMBER ? isdigit((unsigned char)character)
                                : isalnum((unsigned char)character) || character == '_';
}

/* The first one at or after a random place; empty if there is none. */
static Piece pick(Random *random, const char *bytes, size_t size, PieceKind kind) {
    size_t start = random_below(random, size + 1);
    while (start < size && !belongs(bytes[start], kind)) start++;
    size_t end = start;
    while (start && belongs(bytes[start - 1], kind)) start--;
    while (end < size && belongs(bytes[end], kind)) end++;
    return (Piece){bytes + start, end - start + (kind == PIECE_LINE && end < size)};
}

static Piece edge_number(Random *random) {
    static const char *const numbers[] = {"0",
                                          "1",
                                          "2",
                                          "3",
                                          "4",
                                          "7",
                                          "15",
                                          "16",
                                          "31",
                                          "32",
                                          "33",
                                          "63",
                                          "64",
                                          "65",
                                          "101",
                                          "105",
                                          "106",
                                          "127",
                                          "128",
                                          "254",
                                          "255",
                                          "256",
                                          "1023",
                                          "1024",
                                          "4095",
                                          "65535",
                                          "65536",
                                          "-1",
                                          "2147483647",
                                          "2147483648",
                                          "4294967295",
                                          "4294967296",
                                          "9223372036854775807",
                                          "9223372036854775808",
                                          "18446744073709551615"};
    const char *number = numbers[random_below(random, COUNT_OF(numbers))];
    return (Piece){number, strlen(number)};
}

/* Writes `text` to `out`, with one piece replaced by, or led by, a piece of `donor`. */
static size_t graft(Random *random, Piece text, Piece donor, char *out, size_t room) {
    PieceKind kind = random_below(random, PIECE_LINE + 1);
    Piece old = pick(random, text.start, text.length, kind);
    Piece fresh =
        kind == PIECE_NUMBER ? edge_number(random) : pick(random, donor.start, donor.length, kind);
    if (kind == PIECE_LINE && random_percent(random, 60)) old.length = 0;
    else if (kind == PIECE_LINE && random_percent(random, 50)) fresh.length = 0;
    size_t before = (size_t)(old.start - text.start), after = text.length - before - old.length;
    size_t size = before + fresh.length + after;
    if (size > room) return 0;
    Arena arena = {0};
    char *result = arena_alloc(&arena, size);
    memcpy(result, text.start, before);
    memcpy(result + before, fresh.start, fresh.length);
    memcpy(result + before + fresh.length, old.start + old.length, after);
    memcpy(out, result, size);
    arena_free(&arena);
    return size;
}

size_t LLVMFuzzerCustomMutator(char *bytes, size_t size, size_t room, unsigned seed) {
    Random random = {seed};
    Piece text = {bytes, size};
    size_t grafted = random_percent(&random, 70) ? graft(&random, text, text, bytes, room) : 0;
    return grafted ? grafted : LLVMFuzzerMutate(bytes, size, room);
}

size_t LLVMFuzzerCustomCrossOver(const char *first, size_t first_size, const char *second,
                                 size_t second_size, char *out, size_t room, unsigned seed) {
    return graft(&(Random){seed}, (Piece){first, first_size}, (Piece){second, second_size}, out,
                 room);
}

#include "fuzz/mutation.h"

#include "support/test.h"

#include <ctype.h>
#include <stdbool.h>

static const char *const numbers[] = {
    "0",     "1",     "2",          "3",          "4",          "7",      "-1",     "0.5",    "1e-9",
    "63",    "64",    "65",         "255",        "1024",       "65536",  "1e6",    "1e9",    "16777216",
    "1e-30", "1e-45", "2147483647", "2147483648", "4294967296", "1e12",   "1e15",   "1e18",   "9223372036854775807",
    "1e19",  "1e30",  "1e39",       "1e150",      "1e308",      "-1e308", "1e-300", "5e-324", "1e999",
};

static bool is_in_number(int byte)
{
    return isdigit(byte) || byte == '.';
}

static bool is_in_word(int byte)
{
    return isalpha(byte) || byte == '_';
}

static bool is_in_line(int byte)
{
    return byte != '\n';
}

/* A stretch of bytes of one kind, at or after a random place. It may be empty. */
static range random_stretch(test_random *random, const uint8_t *data, size_t size, bool (*belongs)(int))
{
    int64_t begin = random_between(random, 0, (int)size);
    while (begin < (int64_t)size && !belongs(data[begin]))
        begin++;
    range stretch = {begin, begin};
    while (stretch.begin > 0 && belongs(data[stretch.begin - 1]))
        stretch.begin--;
    while (stretch.end < (int64_t)size && belongs(data[stretch.end]))
        stretch.end++;
    return stretch;
}

static size_t replace(uint8_t *data, size_t size, size_t room, range old, const void *text, size_t length)
{
    uint8_t copy[512];
    size_t new_size = size - range_size(old) + length;
    if (new_size > room || length > sizeof copy)
        return size;
    memcpy(copy, text, length);
    memmove(data + old.begin + length, data + old.end, size - old.end);
    memcpy(data + old.begin, copy, length);
    return new_size;
}

size_t mutate_text(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    static bool (*const kinds[])(int) = {is_in_number, is_in_word, is_in_line};
    test_random random = {seed};
    if (random_between(&random, 0, 1)) {
        const char *number = RANDOM_CHOICE(&random, numbers);
        return replace(data, size, room, random_stretch(&random, data, size, is_in_number), number, strlen(number));
    }
    bool (*kind)(int) = RANDOM_CHOICE(&random, kinds);
    range old = random_stretch(&random, data, size, kind);
    range other = random_stretch(&random, data, size, kind);
    return replace(data, size, room, old, data + other.begin, random_between(&random, 0, 3) ? range_size(other) : 0);
}

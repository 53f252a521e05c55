/* What Lua forgets and the file's text still shows: the line of a key, and that a key with a nil value was written. */
#include "base/script_private.h"

#include <ctype.h>
#include <string.h>

/* A place in the text, outside any comment. */
typedef struct {
    const char *at;
    int line, depth; /* of braces */
    char previous;   /* the last character before this one that is not a space */
} text_cursor;

static void advance(text_cursor *cursor)
{
    char passed = *cursor->at++;
    cursor->line += passed == '\n' || (passed == '\r' && *cursor->at != '\n');
    cursor->depth += (passed == '{') - (passed == '}');
    if (!isspace((unsigned char)passed))
        cursor->previous = passed;
    if (strncmp(cursor->at, "--", 2) != 0)
        return;
    const char *end = strncmp(cursor->at, "--[[", 4) == 0 ? strstr(cursor->at, "]]") : NULL;
    for (end = end ? end : cursor->at + strcspn(cursor->at, "\r\n"); cursor->at < end; cursor->at++)
        cursor->line += *cursor->at == '\n';
}

static text_cursor cursor_at_line(const char *text, int line)
{
    text_cursor cursor = {text, 1};
    for (; *cursor.at && cursor.line < line; cursor.line++) {
        cursor.at += strcspn(cursor.at, "\r\n");
        cursor.at += (*cursor.at != '\0') + (strncmp(cursor.at, "\r\n", 2) == 0);
    }
    return cursor;
}

static bool assigns(const char *at, const char *name)
{
    if (strncmp(at, name, strlen(name)) != 0)
        return false;
    at += strlen(name);
    at += strspn(at, " \t");
    return at[0] == '=' && at[1] != '=';
}

/* In the braces that open on a line. `at` is NULL if it is not there, or if that line has more than one table. */
static text_cursor find_key(const char *text, int line, const char *key)
{
    text_cursor found = {.line = line};
    int tables = 0;
    for (text_cursor cursor = cursor_at_line(text, line); *cursor.at && (cursor.line == line || cursor.depth > 0);
         advance(&cursor)) {
        tables += cursor.depth == 0 && *cursor.at == '{';
        if (cursor.depth == 1 && strchr("{,;", cursor.previous) && assigns(cursor.at, key))
            found = cursor;
    }
    return tables == 1 ? found : (text_cursor){.line = line};
}

int text_line_of_key(const char *text, int section_line, const char *key)
{
    return find_key(text, section_line, key).line;
}

bool text_expects_value(const char *text, int section_line, const char *key)
{
    const char *at = find_key(text, section_line, key).at;
    return at && !memmem(at, strcspn(at, "\r\n"), "nil", 3);
}

int text_line_of_global(const char *text, const char *name)
{
    for (text_cursor cursor = {text, 1}; *cursor.at; advance(&cursor))
        if (cursor.depth == 0 && (cursor.at == text || isspace((unsigned char)cursor.at[-1])) &&
            assigns(cursor.at, name))
            return cursor.line;
    return 1;
}

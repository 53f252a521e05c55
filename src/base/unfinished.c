#include "base/unfinished.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <unistd.h>

enum { MOST_WATCHED = 64 }; /* a command has fewer open at once */

static unfinished_file *_Atomic watched[MOST_WATCHED];

static void swap_first(unfinished_file *old, unfinished_file *new)
{
    for (int i = 0; i < MOST_WATCHED; i++)
        if (atomic_compare_exchange_strong(&watched[i], &(unfinished_file *){old}, new))
            return;
}

void unfinished_watch(unfinished_file *file, const char *draft)
{
    file->folder = open(".", O_PATH | O_CLOEXEC);
    file->draft = draft;
    swap_first(NULL, file);
}

static void undo(const unfinished_file *file)
{
    bool is_undone =
        (file->draft ? unlinkat(file->folder, file->draft, 0) : ftruncate(file->descriptor, file->whole_bytes)) == 0;
    (void)is_undone; /* the failure that led here is the one to tell of */
}

martlet_status unfinished_settle(unfinished_file *file, martlet_status outcome)
{
    if (outcome != MARTLET_OK)
        undo(file);
    swap_first(file, NULL);
    close(file->folder);
    return outcome;
}

void unfinished_undo_all(void)
{
    for (int i = 0; i < MOST_WATCHED; i++) {
        const unfinished_file *file = watched[i];
        if (file)
            undo(file);
    }
}

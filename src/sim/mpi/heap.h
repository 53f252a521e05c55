/* The library's own memory. Whatever a halt or a careless program leaves behind is freed when the library closes. */
#ifndef MARTLET_SIM_MPI_HEAP_H
#define MARTLET_SIM_MPI_HEAP_H

#include <stddef.h>
#include <stdint.h>

/* These halt if memory has run out. New bytes are not cleared. */
void *heap_allocate(int64_t bytes);
void *heap_resize(void *block, int64_t bytes);
void *heap_copy(const void *source, int64_t bytes);
char *heap_copy_text(const char *text, size_t longest);

/* NULL if memory has run out. */
void *heap_try(int64_t bytes);

void heap_free(void *block);
void heap_close(void);

#define HEAP_NEW(type, count) ((type *)heap_allocate((int64_t)sizeof(type) * (count)))

/* Gives an array room for element number `index`. It doubles whenever that is a power of two. */
#define HEAP_GROW(array, index) ((array) = heap_grow(array, index, sizeof(__typeof__(*(array)))))
void *heap_grow(void *array, int64_t index, size_t size);

#endif

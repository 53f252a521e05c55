/* A hash of text. */
#ifndef MARTLET_ENERGY_TEXT_HASH_H
#define MARTLET_ENERGY_TEXT_HASH_H

#include <stdint.h>

#define TEXT_HASH_START 0xCBF29CE484222325U

/* FNV-1a, to make a file's name from any text. Takes NULL. */
static inline uint64_t text_hash(uint64_t hash, const char *text)
{
    for (; text && *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001B3U;
    return hash;
}

#endif

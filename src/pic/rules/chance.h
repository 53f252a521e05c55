/* Random numbers during a run: short SplitMix64 streams, seeded by what they are for and never by who draws them. */
#ifndef MARTLET_PIC_RULES_CHANCE_H
#define MARTLET_PIC_RULES_CHANCE_H

typedef struct {
    uint64_t state;
} chance;

RULE uint64_t chance_bits(chance *stream)
{
    uint64_t bits = stream->state += 0x9E3779B97F4A7C15UL;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9UL;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBUL;
    return bits ^ (bits >> 31);
}

/* Another stream for each key. */
RULE chance chance_for(chance parent, uint64_t key)
{
    chance child = {chance_bits(&parent) ^ key};
    child.state = chance_bits(&child);
    return child;
}

RULE chance chance_in_tile(int64_t step, int64_t tile, int purpose)
{
    chance root = {(uint64_t)step};
    return chance_for(chance_for(root, tile), purpose);
}

/* Strictly between 0 and 1. */
RULE double chance_uniform(chance *stream)
{
    return ((double)(int64_t)(chance_bits(stream) >> 12) + 0.5) * 0x1p-52;
}

RULE double chance_angle(chance *stream)
{
    return 2 * M_PI * chance_uniform(stream);
}

/* The length of a pair of unit Gaussians. */
RULE double chance_radius(chance *stream)
{
    return sqrt(-2 * log(chance_uniform(stream)));
}

#endif

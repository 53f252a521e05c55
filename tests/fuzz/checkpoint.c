/*
 * The input's first byte chooses a deck, and the rest are edits to a good checkpoint of it. The sums are then mended,
 * as no accident would mend them, and the run restarts and goes on.
 */
#include "pic/output/checkpoint.h"
#include "fuzz/harness.h"
#include "fuzz/plasma.h"
#include "pic/output/checkpoint_file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WARM "charge = -1, mass = 1, per_cell = 2, thermal = 0.5"

static const char *const decks[] = {
    "grid { cells = 12, size = 3, tile = 6 } time { steps = 9 } species { name = 'e', density = 1, " WARM " }",

    "grid { cells = {14, 5}, size = {4, 2}, tile = {7, 5} } time { steps = 9 } numerics { shape = 'quadratic' }"
    "species { name = 'e', density = function(x) return x / 9 end, " WARM " } external { B = {0, 0, 1} }"
    "boundary { face = 'x', fields = 'pml', layer = 4, particles = 'thermal' }"
    "openpmd { every = 9, particles = {{species = 'e'}} }",

    "grid { cells = {6, 3, 3}, size = {2, 1, 1}, tile = {3, 3, 3} } time { steps = 9 } units { density = 1e30 }"
    "species { name = 'e', density = 1, " WARM " } collisions { species = 'e', coulomb_log = 10 }",

    "grid { cells = 12, size = 3, tile = 3 } time { steps = 9 } window {} boundary { face = 'x', fields = 'absorbing' }"
    "species { name = 'e', density = 1, " WARM " } flux { name = 'f', at = 1 }"
    "species { name = 'i', density = 1, charge = 1, mass = 9, positions = 'e', frozen = true }",
};

typedef struct {
    int64_t step, tiles, bytes;
    union {
        checkpoint_header header;
        uint32_t words[1 << 13];
    };
} checkpoint_image;

typedef struct __attribute__((packed)) {
    uint8_t action;
    uint16_t place;
    uint32_t value;
} file_edit;

static char folder[] = "checkpoint-XXXXXX";

static void remove_folder(void)
{
    char inner[sizeof folder + sizeof "/checkpoints"];
    snprintf(inner, sizeof inner, "%s/checkpoints", folder);
    rmdir(inner);
    rmdir(folder);
}

static martlet_status save(void *simulation)
{
    return checkpoint_write(simulation, folder);
}

static void make_checkpoint(const char *deck, checkpoint_image *image)
{
    small_plasma plasma;
    REQUIRE(plasma_open(deck, &plasma) == MARTLET_OK && simulation_load(&plasma.simulation) == MARTLET_OK);
    plasma_step(&plasma);
    REQUIRE(simulation_drive(&plasma.simulation, save, &plasma.simulation) == MARTLET_OK);
    *image = (checkpoint_image){plasma.simulation.step, plasma.plan.tiling.tile_count};
    FILE *file = fopen(checkpoint_at_step(folder, image->step).path, "r");
    image->bytes = (int64_t)fread(image->words, 1, sizeof image->words, file);
    REQUIRE(image->bytes == image->header.file_bytes && unlink(checkpoint_at_step(folder, image->step).path) == 0);
    fclose(file);
    plasma_close(&plasma);
}

static checkpoint_entry *entry_of(checkpoint_image *image, int64_t tile)
{
    return (checkpoint_entry *)((char *)image->words + checkpoint_entry_offset(tile));
}

/* The words that give the file its structure are few, so most edits are aimed at them. */
static int64_t word_at(checkpoint_image *good, file_edit edit)
{
    const checkpoint_entry *entry = entry_of(good, edit.place / 256 % good->tiles);
    const range regions[] = {
        {0, offsetof(checkpoint_header, ledger.tallies[4])},
        {checkpoint_entry_offset(0), checkpoint_entry_offset(good->tiles)},
        {entry->offset, entry->offset + 16},
        {entry->offset + entry->bytes - 64, entry->offset + entry->bytes},
        {0, good->bytes},
    };
    range region = regions[edit.action % COUNT_OF(regions)];
    return (region.begin + 4 * (int64_t)edit.place % range_size(region)) / 4;
}

static void mend_sums(checkpoint_image *image)
{
    image->header.hash = checkpoint_header_hash(&image->header);
    for (int64_t tile = 0; tile < image->tiles; tile++) {
        checkpoint_entry *entry = entry_of(image, tile);
        if (entry->offset >= 0 && entry->bytes >= 0 && entry->bytes <= image->bytes - entry->offset)
            entry->hash = checkpoint_image_hash((char *)image->words + entry->offset, entry->bytes, image->step, tile);
    }
}

static void write_edited(checkpoint_image *good, const file_edit *edits, size_t count, const char *path)
{
    enum { ADDS = 64, CUTS_SHORT = 254, SPOILS_SUMS = 255 };
    checkpoint_image image = *good;
    for (const file_edit *edit = edits; edit < edits + count; edit++) {
        uint32_t *word = &image.words[word_at(good, *edit)];
        *word = edit->action & ADDS ? *word + (int8_t)edit->value : edit->value;
        image.bytes = edit->action == CUTS_SHORT ? edit->place % good->bytes : image.bytes;
    }
    if (count == 0 || edits->action != SPOILS_SUMS)
        mend_sums(&image);
    FILE *file = fopen(path, "w");
    REQUIRE(fwrite(image.words, 1, image.bytes, file) == (size_t)image.bytes && fclose(file) == 0);
}

static void ignore_damage(const void *context, const char *message)
{
    (void)context;
    REQUIRE(*message);
}

static martlet_status restore(void *simulation)
{
    return checkpoint_restore(simulation, folder, ignore_damage, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static checkpoint_image good[COUNT_OF(decks)];
    if (good->bytes == 0) {
        REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0);
        for (int i = 0; i < COUNT_OF(decks); i++)
            make_checkpoint(decks[i], &good[i]);
    }
    if (size == 0)
        return 0;
    int choice = data[0] % COUNT_OF(decks);
    size_t edits = (size - 1) / sizeof(file_edit);
    checkpoint_file file = checkpoint_at_step(folder, good[choice].step);
    write_edited(&good[choice], (const file_edit *)(data + 1), edits, file.path);
    small_plasma plasma;
    REQUIRE(plasma_open(decks[choice], &plasma) == MARTLET_OK);
    if (simulation_drive(&plasma.simulation, restore, &plasma.simulation) == MARTLET_OK)
        plasma_step(&plasma);
    else
        REQUIRE(edits > 0 && *martlet_message());
    plasma_close(&plasma);
    if (unlink(file.path) != 0)
        unlink(strncat(file.path, ".damaged", sizeof file.path - strlen(file.path) - 1));
    return 0;
}

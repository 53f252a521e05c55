#include "sim/mpi/collective/layout.h"

#include "sim/mpi/heap.h"

int layout_even(block_layout *layout, const void *buffer, int count, MPI_Datatype datatype, int parts)
{
    typed_buffer block;
    TRY(buffer_describe(buffer, parts > 0 || count < 0 ? count : 0, datatype, &block));
    *layout = (block_layout){block.base, block.type, .each = count, .parts = parts};
    return MPI_SUCCESS;
}

static int describe_varied(block_layout *layout, const block_arguments *given, int parts)
{
    int largest = 0;
    for (int i = 0; i < parts; i++) {
        TRY(EXPECT(given->counts[i] >= 0, MPI_ERR_COUNT, "count %d is %d", i, given->counts[i]));
        largest = (int)max64(largest, given->counts[i]);
    }
    TRY(layout_even(layout, given->buffer, largest, given->datatype, parts));
    layout->counts = given->counts;
    layout->displacements = given->displacements;
    return MPI_SUCCESS;
}

static int describe_listed(block_layout *layout, const block_arguments *given, int parts)
{
    TRY(EXPECT(given->datatypes || parts == 0, MPI_ERR_ARG, "the array of datatypes is NULL"));
    TRY(EXPECT(given->buffer != MPI_IN_PLACE, MPI_ERR_BUFFER, "MPI_IN_PLACE is not allowed here"));
    *layout = (block_layout){.listed = HEAP_NEW(typed_buffer, parts)};
    for (int i = 0; i < parts; i++) {
        typed_buffer *block = &layout->listed[i];
        int64_t offset = given->displacements ? given->displacements[i] : given->wide_displacements[i];
        *block = buffer_of_bytes(NULL, 0);
        if (given->counts[i] != 0)
            TRY(buffer_describe(displaced(given->buffer, offset), given->counts[i], given->datatypes[i], block));
        object_retain(&block->type->object);
        layout->parts++;
    }
    return MPI_SUCCESS;
}

int layout_describe(block_layout *layout, const block_arguments *given, int parts)
{
    if (given->form == BLOCKS_EVEN)
        return layout_even(layout, given->buffer, given->count, given->datatype, parts);
    TRY(EXPECT(parts == 0 || (given->counts && (given->displacements || given->wide_displacements)), MPI_ERR_ARG,
               "the array of counts or of displacements is NULL"));
    return (given->form == BLOCKS_VARIED ? describe_varied : describe_listed)(layout, given, parts);
}

void layout_free_list(block_layout *layout)
{
    for (int i = 0; i < layout->parts; i++)
        type_release(layout->listed[i].type);
    heap_free(layout->listed);
}

/* Random nested datatypes against their type maps, which are written out in full as the standard defines them. */
#include "check.h"

enum { MOST_ENTRIES = 4096, REACH = 1 << 20 };

typedef struct {
    MPI_Datatype handle;
    int count;
    struct {
        long offset, size;
    } entries[MOST_ENTRIES];
    long lb, ub, alignment;
    bool has_bounds, is_resized;
} type_map;

static long extent_of(const type_map *map)
{
    return map->ub - map->lb;
}

static void add_bounds(type_map *map, long lb, long ub, bool is_resized)
{
    if (map->is_resized && !is_resized)
        return;
    bool is_first = !map->has_bounds || map->is_resized != is_resized;
    map->lb = is_first || lb < map->lb ? lb : map->lb;
    map->ub = is_first || ub > map->ub ? ub : map->ub;
    map->has_bounds = true;
    map->is_resized = is_resized;
}

static void set_bounds(type_map *map, long lb, long extent)
{
    map->has_bounds = false;
    add_bounds(map, lb, lb + extent, true);
}

static void add_copies(type_map *map, const type_map *old, long offset, int copies)
{
    for (int copy = 0; copy < copies; copy++, offset += extent_of(old)) {
        CHECK(map->count + old->count <= MOST_ENTRIES);
        for (int i = 0; i < old->count; i++) {
            map->entries[map->count] = old->entries[i];
            map->entries[map->count++].offset += offset;
        }
        if (old->has_bounds)
            add_bounds(map, offset + old->lb, offset + old->ub, old->is_resized);
        if (old->count > 0 && old->alignment > map->alignment)
            map->alignment = old->alignment;
    }
}

static void make_vector(type_map *map, const type_map *old)
{
    int count = draw(4);
    int length = draw(3);
    int stride = draw(9) - 4;
    bool is_in_bytes = draw(2);
    for (long i = 0; i < count; i++)
        add_copies(map, old, i * stride * (is_in_bytes ? 8 : extent_of(old)), length);
    if (is_in_bytes)
        MPI_Type_create_hvector(count, length, 8L * stride, old->handle, &map->handle);
    else
        MPI_Type_vector(count, length, stride, old->handle, &map->handle);
}

static void make_indexed(type_map *map, const type_map *old)
{
    int count = draw(4);
    int form = draw(4);
    int lengths[3] = {draw(3)};
    int indices[3];
    MPI_Aint offsets[3];
    for (int i = 0; i < count; i++) {
        lengths[i] = form < 2 ? draw(3) : lengths[0];
        indices[i] = draw(9) - 3;
        offsets[i] = form % 2 ? draw(64) - 16 : indices[i] * extent_of(old);
        add_copies(map, old, offsets[i], lengths[i]);
    }
    if (form == 0)
        MPI_Type_indexed(count, lengths, indices, old->handle, &map->handle);
    else if (form == 1)
        MPI_Type_create_hindexed(count, lengths, offsets, old->handle, &map->handle);
    else if (form == 2)
        MPI_Type_create_indexed_block(count, lengths[0], indices, old->handle, &map->handle);
    else
        MPI_Type_create_hindexed_block(count, lengths[0], offsets, old->handle, &map->handle);
}

static void make_struct(type_map *map, const type_map *first, const type_map *second)
{
    int lengths[] = {draw(3), 1 + draw(2)};
    MPI_Aint offsets[] = {draw(2) ? 0 : draw(64), draw(2) ? lengths[0] * extent_of(first) : draw(64)};
    add_copies(map, first, offsets[0], lengths[0]);
    add_copies(map, second, offsets[1], lengths[1]);
    while (!map->is_resized && map->alignment > 0 && map->count > 0 && extent_of(map) % map->alignment != 0)
        map->ub++;
    MPI_Type_create_struct(2, lengths, offsets, (MPI_Datatype[]){first->handle, second->handle}, &map->handle);
}

static void make_array(type_map *map, const type_map *old)
{
    int sizes[] = {1 + draw(4), 1 + draw(3)};
    int starts[] = {draw(sizes[0]), draw(sizes[1])};
    int subsizes[] = {1 + draw(sizes[0] - starts[0]), 1 + draw(sizes[1] - starts[1])};
    int grid[] = {1 + draw(2), 1 + draw(3)};
    int blocks[] = {1 + draw(3), (sizes[1] + grid[1] - 1) / grid[1]};
    int rank = draw(grid[0] * grid[1]);
    int order = draw(2) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    bool is_distributed = draw(2);
    for (int i = 0; i < sizes[0] * sizes[1]; i++) {
        int x = order == MPI_ORDER_C ? i / sizes[1] : i % sizes[0];
        int y = order == MPI_ORDER_C ? i % sizes[1] : i / sizes[0];
        bool is_owned = x / blocks[0] % grid[0] == rank / grid[1] && y / blocks[1] == rank % grid[1];
        bool is_inside = x >= starts[0] && x < starts[0] + subsizes[0] && y >= starts[1] && y < starts[1] + subsizes[1];
        add_copies(map, old, i * extent_of(old), is_distributed ? is_owned : is_inside);
    }
    set_bounds(map, 0, extent_of(old) * sizes[0] * sizes[1]);
    if (is_distributed)
        MPI_Type_create_darray(grid[0] * grid[1], rank, 2, sizes, (int[]){MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_BLOCK},
                               (int[]){blocks[0], MPI_DISTRIBUTE_DFLT_DARG}, grid, order, old->handle, &map->handle);
    else
        MPI_Type_create_subarray(2, sizes, subsizes, starts, order, old->handle, &map->handle);
}

static void make_resized(type_map *map, const type_map *old)
{
    add_copies(map, old, 0, 1);
    set_bounds(map, draw(32) - 16, draw(48));
    MPI_Type_create_resized(old->handle, map->lb, extent_of(map), &map->handle);
}

static void make_basic(type_map *map)
{
    static const MPI_Datatype handles[] = {MPI_CHAR, MPI_SHORT, MPI_INT, MPI_DOUBLE};
    int which = draw(COUNT_OF(handles));
    MPI_Type_dup(handles[which], &map->handle);
    map->count = 1;
    map->entries[0].size = map->alignment = 1 << which;
    add_bounds(map, 0, map->alignment, false);
}

static void discard(type_map *map)
{
    MPI_Type_free(&map->handle);
    free(map);
}

static type_map *random_type(int depth) // NOLINT(misc-no-recursion)
{
    static void (*const makers[])(type_map *, const type_map *) = {make_vector, make_indexed, make_array, make_resized};
    type_map *map = calloc(1, sizeof *map);
    CHECK(map);
    if (depth == 0) {
        make_basic(map);
        return map;
    }
    type_map *old = random_type(depth - 1);
    int which = draw(COUNT_OF(makers) + 1);
    if (which < COUNT_OF(makers)) {
        makers[which](map, old);
    } else {
        type_map *other = random_type(draw(depth));
        make_struct(map, old, other);
        discard(other);
    }
    discard(old);
    return map;
}

static void check_bounds(const type_map *map)
{
    long bytes = 0;
    long first = REACH;
    long end = -REACH;
    for (int i = 0; i < map->count; i++) {
        long offset = map->entries[i].offset;
        bytes += map->entries[i].size;
        first = offset < first ? offset : first;
        end = offset + map->entries[i].size > end ? offset + map->entries[i].size : end;
    }
    MPI_Count size;
    MPI_Aint lb;
    MPI_Aint extent;
    MPI_Type_size_x(map->handle, &size);
    MPI_Type_get_extent(map->handle, &lb, &extent);
    CHECK(size == bytes && lb == map->lb && extent == extent_of(map));
    MPI_Type_get_true_extent(map->handle, &lb, &extent);
    CHECK(size == 0 || (lb == first && extent == end - first));
}

static char *source, *received, *expected;
static char packed[8 * 2 * MOST_ENTRIES], external[sizeof packed];

/* Two of the type are packed both ways, and then the first few elements are received into a clean buffer. */
static void check_data(const type_map *map)
{
    int end = 0;
    MPI_Aint external_end = 0;
    MPI_Pack(source, 2, map->handle, packed, sizeof packed, &end, WORLD);
    MPI_Pack_external("external32", source, 2, map->handle, external, sizeof external, &external_end);
    int sent = draw(2 * map->count + 1);
    int position = 0;
    int sent_bytes = 0;
    for (int i = 0; i < 2 * map->count; i++) {
        long offset = map->entries[i % map->count].offset + i / map->count * extent_of(map);
        int size = (int)map->entries[i % map->count].size;
        for (int k = 0; k < size; k++)
            CHECK(packed[position + k] == source[offset + k] &&
                  external[position + size - 1 - k] == source[offset + k]);
        position += size;
        if (i < sent) {
            memcpy(expected + offset, source + offset, size);
            sent_bytes = position;
        }
    }
    CHECK(end == position && external_end == position);
    MPI_Status status;
    int elements;
    MPI_Sendrecv(packed, sent_bytes, MPI_PACKED, 0, 0, received, 2, map->handle, 0, 0, MPI_COMM_SELF, &status);
    MPI_Get_elements(&status, map->handle, &elements);
    CHECK(elements == sent && memcmp(received - 4096, expected - 4096, 3L * 4096) == 0);
}

static void check_contents(void)
{
    MPI_Datatype vector;
    MPI_Datatype outer;
    MPI_Type_vector(2, 3, 5, MPI_INT, &vector);
    MPI_Type_create_hindexed(2, (int[]){4, 6}, (MPI_Aint[]){800, -80}, vector, &outer);
    MPI_Type_free(&vector);
    int counts[4];
    int integers[3];
    MPI_Aint addresses[2];
    MPI_Type_get_envelope(outer, &counts[0], &counts[1], &counts[2], &counts[3]);
    CHECK(counts[0] == 3 && counts[1] == 2 && counts[2] == 1 && counts[3] == MPI_COMBINER_HINDEXED);
    MPI_Type_get_contents(outer, 3, 2, 1, integers, addresses, &vector);
    CHECK(integers[0] == 2 && integers[1] == 4 && integers[2] == 6 && addresses[0] == 800 && addresses[1] == -80);
    MPI_Type_free(&outer);
    MPI_Type_get_contents(vector, 3, 0, 1, integers, NULL, &outer);
    CHECK(integers[0] == 2 && integers[1] == 3 && integers[2] == 5 && outer == MPI_INT);
    MPI_Type_free(&vector);
}

/* These two change their size or their form. */
static void check_external32(void)
{
    unsigned char bytes[20];
    MPI_Aint position = 0;
    long integer = -2;
    long double real = -1.5L;
    MPI_Pack_external("external32", &integer, 1, MPI_LONG, bytes, sizeof bytes, &position);
    MPI_Pack_external("external32", &real, 1, MPI_LONG_DOUBLE, bytes, sizeof bytes, &position);
    CHECK(position == 20 && memcmp(bytes, (unsigned char[20]){0xff, 0xff, 0xff, 0xfe, 0xbf, 0xff, 0x80}, 20) == 0);
    position = integer = 0;
    real = 0;
    MPI_Unpack_external("external32", bytes, sizeof bytes, &position, &integer, 1, MPI_LONG);
    MPI_Unpack_external("external32", bytes, sizeof bytes, &position, &real, 1, MPI_LONG_DOUBLE);
    CHECK(integer == -2 && real == -1.5L);
}

static void check_operations(void)
{
    static const struct {
        MPI_Op op;
        short result;
    } cases[] = {{MPI_MAX, 6}, {MPI_MIN, -3}, {MPI_SUM, 3},  {MPI_PROD, -18}, {MPI_LAND, 1},
                 {MPI_LOR, 1}, {MPI_LXOR, 0}, {MPI_BAND, 4}, {MPI_BOR, -1},   {MPI_BXOR, -5}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        short result = 6;
        MPI_Reduce_local(&(short){-3}, &result, 1, MPI_SHORT, cases[i].op);
        CHECK(result == cases[i].result);
    }
    struct {
        double value;
        int index;
    } in[] = {{1, 5}, {2, 5}, {3, 5}, {3, 9}}, inout[] = {{2, 7}, {1, 7}, {3, 7}, {3, 7}};
    MPI_Reduce_local(in, inout, 4, MPI_DOUBLE_INT, MPI_MAXLOC);
    CHECK(inout[0].index == 7 && inout[1].index == 5 && inout[1].value == 2 && inout[2].index == 5 &&
          inout[3].index == 7);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    char *memory = calloc(6, REACH);
    CHECK(memory);
    source = memory + REACH;
    received = memory + 3L * REACH;
    expected = memory + 5L * REACH;
    for (int i = -REACH; i < REACH; i++)
        source[i] = (char)draw(256);
    for (int i = 0; i < 3000; i++) {
        type_map *map = random_type(1 + i % 3);
        MPI_Type_commit(&map->handle);
        check_bounds(map);
        check_data(map);
        memset(received - 4096, 0, 3L * 4096);
        memset(expected - 4096, 0, 3L * 4096);
        discard(map);
    }
    CHECK(memcmp(received - REACH, expected - REACH, 2L * REACH) == 0);
    free(memory);
    check_contents();
    check_external32();
    check_operations();
    return finish();
}

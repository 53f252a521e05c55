/* What an accelerator's kernels are told. This text is compiled for the host, and for the device before kernels.cl. */
#ifndef MARTLET_LINPACK_GPU_PARAMETERS_H
#define MARTLET_LINPACK_GPU_PARAMETERS_H

#ifndef KERNEL
#include <stdint.h>
#endif

/* Index i lies i * step elements on. If `tile` is not 0, that holds within a tile, and tiles lie tile_step apart. */
typedef struct {
    int64_t step, tile, tile_step;
} view_axis;

/* Where a matrix's elements are in a buffer. */
typedef struct {
    int64_t offset;
    view_axis rows, columns;
} matrix_view;

typedef struct {
    matrix_view a, b, c; /* in the kernel's three buffers */
    int64_t rows, columns;
    int64_t first, second; /* as each kernel says */
} kernel_parameters;

enum { BURN_CHAINS = 8 };

// clang-format off
#define EACH_LU_KERNEL(X) \
    X(copy_block) X(subtract_block) X(gather_rows) X(scatter_rows) X(swap_rows) X(solve_lower) \
    X(search_column) X(offer_pivot) X(place_pivot) X(number_rows) X(advance_column) X(complete_row) \
    X(widen_column) X(solve_vector) X(subtract_product) X(burn)
// clang-format on

#endif

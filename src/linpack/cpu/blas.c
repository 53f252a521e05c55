/* The update by the linked CBLAS, one thread to a call. */
#include "linpack/cpu/matrix.h"

#include <cblas.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#ifdef OPENBLAS_VERSION
const char *linked_blas_name(void)
{
    return openblas_get_config();
}

long linked_blas_most_callers(void)
{
    static const char key[] = "MAX_THREADS=";
    const char *limit = strstr(openblas_get_config(), key);
    return limit ? strtol(limit + strlen(key), NULL, 10) : 1; /* a serial build may have no locks */
}

/* Its pthreads build would otherwise start a team under each of our threads. */
void blas_use_one_thread(void)
{
    if (openblas_get_parallel() == OPENBLAS_THREAD)
        openblas_set_num_threads(1);
}
#else
const char *linked_blas_name(void)
{
    return "CBLAS";
}

long linked_blas_most_callers(void)
{
    return LONG_MAX;
}

void blas_use_one_thread(void)
{
}
#endif

void blas_update_strips(const lu_matrix *matrix, const strip_update *update, int thread)
{
    int64_t l_pitch = round_up(update->depth, LU_TILE);
    double *l = matrix->blas_l + (int64_t)thread * BLAS_PIECE_ROWS * layout_block_pitch(&matrix->layout);
    for (int64_t row = 0; row < update->l.count * LU_TILE; row += LU_TILE)
        matrix->on_strips->transpose(tile_element(update->l, row, 0), LU_TILE, l_pitch, LU_TILE, l + row * l_pitch,
                                     l_pitch);
    for (int64_t s = 0; s < update->strip_count; s++) {
        cpu_strip strip = update->strips[s];
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)(update->l.count * LU_TILE), (int)strip.width,
                    (int)update->depth, -1, l, (int)l_pitch, strip_row(strip, update->u_row), (int)strip.width, 1,
                    strip_row(strip, update->c_row), (int)strip.width);
    }
}

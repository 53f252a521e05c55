/* Linked into a copy of martlet in front of the real BLAS: a multiply that gets one element slightly wrong. */
#include <cblas.h>

__typeof__(cblas_dgemm) real_dgemm __asm__("__real_cblas_dgemm");
__typeof__(cblas_dgemm) faulty_dgemm __asm__("__wrap_cblas_dgemm");

void faulty_dgemm(enum CBLAS_ORDER order, enum CBLAS_TRANSPOSE transpose_a, enum CBLAS_TRANSPOSE transpose_b, int m,
                  int n, int k, double alpha, const double *a, int lda, const double *b, int ldb, double beta,
                  double *c, int ldc)
{
    real_dgemm(order, transpose_a, transpose_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    c[0] += 1e-6;
}

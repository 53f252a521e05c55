/* The three ways to solve the system. Only the first keeps to the TOP500's rules. */
#ifndef MARTLET_LINPACK_PRECISION_H
#define MARTLET_LINPACK_PRECISION_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    PRECISION_FP64,
    PRECISION_MIXED, /* factors in FP32, refined to FP64 */
    PRECISION_MXP,   /* the same without pivoting, and the update may round its operands to 16 bits */
    PRECISION_COUNT
} lu_precision;

static inline const char *precision_name(lu_precision precision)
{
    return (const char *[]){"fp64", "mixed", "mxp"}[precision];
}

/* Of the stored and the travelling matrix. */
static inline int64_t precision_element_bytes(lu_precision precision)
{
    return precision == PRECISION_FP64 ? sizeof(double) : sizeof(float);
}

static inline bool precision_pivots(lu_precision precision)
{
    return precision != PRECISION_MXP;
}

/* Refinement solves again and again, so L and the pivots are kept. */
static inline bool precision_refines(lu_precision precision)
{
    return precision != PRECISION_FP64;
}

#endif

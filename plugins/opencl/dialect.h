/* Put before every kernel source that OpenCL compiles. */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

#define KERNEL __kernel void
#define FUNCTION static inline
#define GLOBAL __global
#define GROUP_SHARED __local
#define GROUP_BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define ITEM ((int64_t)get_global_id(0))
#define ATOMIC_COUNT(counter) atomic_inc(counter)

FUNCTION void ATOMIC_ADD_FLOAT(GLOBAL float *to, float value)
{
    volatile GLOBAL int *bits = (volatile GLOBAL int *)to;
    for (int seen = *bits, expected = ~seen; seen != expected;) {
        expected = seen;
        seen = atomic_cmpxchg(bits, expected, as_int(as_float(expected) + value));
    }
}

/* OpenCL fuses only within one expression. */
FUNCTION float ROUNDED_PRODUCT(float a, float b)
{
    return a * b;
}

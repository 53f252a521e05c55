/* The number formats that kernels multiply in. A source that serves several is compiled once for each. */
#ifndef MARTLET_NODE_FORMAT_H
#define MARTLET_NODE_FORMAT_H

/* BF16 products are summed in FP32. */
typedef enum { FORMAT_FP64, FORMAT_FP32, FORMAT_BF16, FORMAT_COUNT } number_format;

/* Joins two words, after any macros in them are expanded. */
#define JOINED(a, b) a##b

#if defined(COMPILING_FP32)
#define FORMAT_NAMED(name) name##_fp32
#define FORMAT_BYTES 4
typedef float format_real;
#else
#define FORMAT_NAMED(name) name##_fp64
#define FORMAT_BYTES 8
typedef double format_real;
#endif

#endif

/* Put before every kernel source that CUDA compiles. */
typedef int int32_t;
typedef unsigned uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;

#define KERNEL extern "C" __global__ void
#define FUNCTION static __device__ inline
#define GLOBAL
#define GROUP_SHARED __shared__
#define GROUP_BARRIER() __syncthreads()
#define ITEM ((int64_t)blockIdx.x * blockDim.x + threadIdx.x)
#define ATOMIC_COUNT(counter) atomicAdd(counter, 1)
#define ATOMIC_ADD_FLOAT(to, value) atomicAdd(to, value)
#define ROUNDED_PRODUCT(a, b) __fmul_rn(a, b)

/* The matrix multiply, by CLBlast. */
#include "opencl.h"

#include <clblast_c.h>

#define GEMM(function, real)                                                                                        \
    function(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, multiply->m, multiply->n, multiply->k,  \
             (real)multiply->alpha, a.memory, a.offset, a.pitch, b.memory, b.offset, b.pitch, (real)multiply->beta, \
             c.memory, c.offset, c.pitch, &device->streams[stream], NULL)

martlet_status opencl_multiply(plugin_device *device, stream_id stream, const plugin_multiply *multiply)
{
    plugin_matrix a = multiply->a;
    plugin_matrix b = multiply->b;
    plugin_matrix c = multiply->c;
    bool is_double = multiply->element_bytes == sizeof(double);
    return opencl_status(is_double ? GEMM(CLBlastDgemm, double) : GEMM(CLBlastSgemm, float), "multiply");
}

/* CLBlast keeps its programs by the address of their context, which a later context may get. */
void opencl_forget_multiplies(void)
{
    CLBlastClearCache();
}

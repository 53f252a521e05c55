#include "node/isa.h"

#include <stdlib.h>
#include <strings.h>

const char *isa_name(isa_id isa)
{
    static const char *const names[ISA_COUNT] = {"avx512", "avx2", "neon", "baseline"};
    return names[isa];
}

bool isa_supported(isa_id isa)
{
    const bool supported[ISA_COUNT] = {
#if defined(__x86_64__)
        [ISA_AVX512] = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                       __builtin_cpu_supports("avx512vl"),
        [ISA_AVX2] = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"),
#elif defined(__aarch64__)
        [ISA_NEON] = true,
#endif
        [ISA_BASELINE] = true,
    };
    return supported[isa];
}

bool isa_has_bf16(isa_id isa)
{
    const bool has_bf16[ISA_COUNT] = {
#if defined(__x86_64__)
        [ISA_AVX512] = __builtin_cpu_supports("avx512bf16") && __builtin_cpu_supports("avx512bw"),
#endif
        [ISA_BASELINE] = false,
    };
    return has_bf16[isa];
}

isa_id isa_fastest(void)
{
    isa_id isa = 0;
    while (isa < ISA_BASELINE && !isa_supported(isa))
        isa++;
    return isa;
}

martlet_status isa_choose(isa_id *isa, bool *forced)
{
    const char *wanted = getenv("MARTLET_ISA");
    *forced = wanted && *wanted;
    *isa = isa_fastest();
    if (!*forced)
        return MARTLET_OK;
    for (isa_id named = 0; named < ISA_COUNT; named++) {
        if (strcasecmp(wanted, isa_name(named)) != 0)
            continue;
        if (!isa_supported(named))
            return MARTLET_FAIL(MARTLET_BAD_INPUT, "MARTLET_ISA: this processor has no %s; its best is %s", wanted,
                                isa_name(*isa));
        *isa = named;
        return MARTLET_OK;
    }
    return MARTLET_FAIL(MARTLET_BAD_INPUT, "MARTLET_ISA: \"%.40s\" is not avx512, avx2, neon or baseline", wanted);
}

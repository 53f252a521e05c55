# The instruction sets of this architecture. Keep in step with ISA_VARIANTS in src/node/isa.h.
set(MARTLET_ISAS BASELINE)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND MARTLET_ISAS AVX2 AVX512)
    set(MARTLET_FLAGS_AVX2 -mavx2 -mfma)
    set(MARTLET_FLAGS_AVX512 -mavx512f -mavx512dq -mavx512vl -mfma -mprefer-vector-width=512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    list(APPEND MARTLET_ISAS NEON)
endif()

# Adds sources to a library, compiled with further flags.
function(martlet_add_variant library variant flags)
    add_library(${library}_${variant} OBJECT ${ARGN})
    target_compile_options(${library}_${variant} PRIVATE ${flags})
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:${library}_${variant}>)
endfunction()

# Adds kernel sources to a library, compiled once for each instruction set.
function(martlet_add_kernels library)
    foreach(isa IN LISTS MARTLET_ISAS)
        martlet_add_variant(${library} ${isa} "-DSIMD_${isa};${MARTLET_FLAGS_${isa}}" ${ARGN})
    endforeach()
endfunction()

# The same, in FP64 and again in FP32.
function(martlet_add_kernels_in_both_formats library)
    foreach(format IN ITEMS FP64 FP32)
        foreach(isa IN LISTS MARTLET_ISAS)
            martlet_add_variant(${library} ${isa}_${format} "-DSIMD_${isa};-DCOMPILING_${format};${MARTLET_FLAGS_${isa}}" ${ARGN})
        endforeach()
    endforeach()
endfunction()

function(martlet_add_bf16_kernels library)
    if(AVX512 IN_LIST MARTLET_ISAS)
        set(flags -DSIMD_AVX512 -DCOMPILING_FP32 -DCOMPILING_BF16 ${MARTLET_FLAGS_AVX512} -mavx512bw -mavx512bf16)
        martlet_add_variant(${library} BF16 "${flags}" ${ARGN})
    endif()
endfunction()

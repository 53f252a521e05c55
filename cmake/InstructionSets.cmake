# The instruction sets of this architecture. Keep in step with ISA_VARIANTS in src/node/isa.h.
set(MARTLET_ISAS BASELINE)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND MARTLET_ISAS AVX2 AVX512)
    set(MARTLET_FLAGS_AVX2 -mavx2 -mfma)
    set(MARTLET_FLAGS_AVX512 -mavx512f -mavx512dq -mavx512vl -mfma -mprefer-vector-width=512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    list(APPEND MARTLET_ISAS NEON)
endif()

# Adds kernel sources to a library, compiled once for each instruction set.
function(martlet_add_kernels library)
    foreach(isa IN LISTS MARTLET_ISAS)
        add_library(${library}_${isa} OBJECT ${ARGN})
        target_compile_definitions(${library}_${isa} PRIVATE SIMD_${isa})
        target_compile_options(${library}_${isa} PRIVATE ${MARTLET_FLAGS_${isa}})
        target_sources(${library} PRIVATE $<TARGET_OBJECTS:${library}_${isa}>)
    endforeach()
endfunction()

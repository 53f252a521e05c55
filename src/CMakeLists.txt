# One library a folder. Each links only those below it: cli -> linpack -> node -> base.

add_library(martlet_base STATIC
    base/memory.c base/record.c base/status.c base/text_file.c base/units.c)
target_link_libraries(martlet_base PUBLIC PkgConfig::JANSSON m)

add_library(martlet_node STATIC
    node/cpu_device.c node/crew.c node/isa.c node/launcher.c node/memory_limit.c node/message.c node/node.c
    node/peak.c node/placement.c)
martlet_add_kernels(martlet_node node/peak_kernel.c)
target_link_libraries(martlet_node PUBLIC martlet_base MPI::MPI_C PkgConfig::HWLOC PRIVATE OpenMP::OpenMP_C)

# The schedule is built without OpenMP, and knows no device.
add_library(martlet_linpack STATIC
    linpack/benchmark.c linpack/broadcast.c linpack/check.c linpack/distribution.c linpack/factorise.c linpack/grid.c
    linpack/hpl_dat.c linpack/layout.c linpack/pivot_exchange.c linpack/plan.c linpack/row_swap.c linpack/solver.c
    linpack/substitute.c linpack/suite.c linpack/swap_plan.c linpack/system.c linpack/waiting.c)
target_link_libraries(martlet_linpack PUBLIC martlet_node)

add_library(martlet_linpack_cpu STATIC
    linpack/cpu/blas.c linpack/cpu/generate.c linpack/cpu/leaf.c linpack/cpu/matrix.c linpack/cpu/panel.c
    linpack/cpu/probe.c linpack/cpu/rows.c linpack/cpu/table.c linpack/cpu/update.c linpack/cpu/vectors.c)
martlet_add_kernels(martlet_linpack_cpu linpack/cpu/strip_kernels.c linpack/cpu/tile_kernels.c)
target_link_libraries(martlet_linpack_cpu PUBLIC martlet_linpack PRIVATE PkgConfig::CBLAS OpenMP::OpenMP_C)

add_library(martlet_cli STATIC
    cli/command.c cli/devices.c cli/hpl_output.c cli/linpack.c cli/linpack_options.c cli/linpack_record.c
    cli/linpack_review.c cli/options.c cli/progress.c cli/rank_summary.c)
target_link_libraries(martlet_cli PUBLIC martlet_linpack_cpu PRIVATE PkgConfig::POPT)

add_executable(martlet cli/main.c)
target_link_libraries(martlet PRIVATE martlet_cli)
add_executable(xhpl cli/xhpl.c)
target_link_libraries(xhpl PRIVATE martlet_cli)

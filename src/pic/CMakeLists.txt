# The schedule knows no device and no file, and is built without OpenMP.
add_library(martlet_pic STATIC
    balance.c census.c deck.c deck_keys.c deck_output.c deck_rules.c deck_units.c deck_walls.c domain.c exchange.c fourier.c
    gauss.c lasers.c momenta.c partition.c pencils.c plan.c quiet_start.c rulebook.c sampler.c simulation.c start.c
    tiling.c upkeep.c)
target_include_directories(martlet_pic PRIVATE ${RANDOM123_INCLUDE_DIR})
target_link_libraries(martlet_pic PUBLIC martlet_node PRIVATE PkgConfig::KISSFFT)

add_library(martlet_pic_cpu STATIC
    cpu/clean.c cpu/collide.c cpu/field_stages.c cpu/image.c cpu/load.c cpu/measure.c cpu/messages.c cpu/neighbours.c
    cpu/particle_list.c cpu/particle_stage.c cpu/pass.c cpu/prefetch.c cpu/state.c cpu/strays.c cpu/table.c)
martlet_add_kernels(martlet_pic_cpu cpu/field_kernels.c cpu/linear_kernels.c cpu/quadratic_kernels.c)
# Ranks on different processors must round their copies of a guard node alike, and not all can fuse.
set_source_files_properties(cpu/clean.c cpu/field_kernels.c cpu/field_stages.c PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
target_link_libraries(martlet_pic_cpu PUBLIC martlet_pic)

add_library(martlet_pic_output STATIC
    output/checkpoint_file.c output/checkpoint_read.c output/checkpoint_write.c output/histogram.c
    output/history.c output/mesh_reader.c output/run_folder.c output/selection.c output/table.c)
target_link_libraries(martlet_pic_output PUBLIC martlet_pic PRIVATE PkgConfig::XXHASH)
add_library(martlet_openpmd_absent OBJECT output/openpmd_absent.c) # always compiled, so that it is always checked
target_link_libraries(martlet_openpmd_absent PRIVATE martlet_pic)
if(MARTLET_HAS_HDF5)
    target_sources(martlet_pic_output PRIVATE output/h5.c output/openpmd.c output/openpmd_meshes.c output/openpmd_particles.c)
    target_link_libraries(martlet_pic_output PRIVATE PkgConfig::HDF5)
else()
    target_sources(martlet_pic_output PRIVATE $<TARGET_OBJECTS:martlet_openpmd_absent>)
endif()

# The accelerators' source is the physics and the rules, joined in the order of their includes, and then the kernels.
set(kernel_source "")
foreach(part IN ITEMS
        rules/run_rules.h rules/position.h gpu/layout.h gpu/dialect.cl cell.h physics.h quadratic.h rules/scope.h
        rules/chance.h rules/walls.h rules/pml.h rules/antenna.h rules/smoothing.h rules/tile_step.h rules/escape.h
        gpu/fields.cl gpu/particles.cl)
    file(READ ${part} text)
    string(REGEX REPLACE "#include [^\n]*" "" text "${text}")
    string(APPEND kernel_source "${text}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${part})
endforeach()
file(CONFIGURE OUTPUT kernels.cl CONTENT "@kernel_source@" @ONLY)

add_library(martlet_pic_gpu STATIC gpu/batch_fetch.c gpu/batch_send.c gpu/batch_step.c gpu/offload.c gpu/table.c)
martlet_embed(martlet_pic_gpu pic_kernel_source ${CMAKE_CURRENT_BINARY_DIR}/kernels.cl)
target_link_libraries(martlet_pic_gpu PUBLIC martlet_pic_cpu)

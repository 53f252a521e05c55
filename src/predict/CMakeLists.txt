# The schedules are built a second time, against the simulator's MPI. The module takes from them only what it calls.
function(sources_of library result)
    get_target_property(sources ${library} SOURCES)
    get_target_property(folder ${library} SOURCE_DIR)
    list(FILTER sources INCLUDE REGEX "\\.c$")
    list(TRANSFORM sources PREPEND ${folder}/)
    set(${result} ${sources} PARENT_SCOPE)
endfunction()
sources_of(martlet_linpack linpack_sources)
sources_of(martlet_pic pic_sources)

add_library(martlet_simulated_schedules STATIC ${linpack_sources} ${pic_sources} ../node/message.c)
add_library(martlet_predict SHARED
    cluster.c linpack.c linpack_plan.c pic.c sampling.c
    ../linpack/model/costs.c ../linpack/model/kernels.c ../node/model_device.c ../pic/model/kernels.c
    ../pic/model/workload.c)
foreach(library martlet_simulated_schedules martlet_predict)
    target_include_directories(${library} BEFORE PRIVATE ../sim/include ${RANDOM123_INCLUDE_DIR})
    target_compile_definitions(${library} PRIVATE MARTLET_SIM)
    target_compile_options(${library} PRIVATE -ffunction-sections -fdata-sections)
    target_link_libraries(${library} PRIVATE martlet_sim PkgConfig::HWLOC PkgConfig::KISSFFT)
    set_target_properties(${library} PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
endforeach()
# Only the module's own sources are listed for the linter, which has seen the rest.
set_target_properties(martlet_simulated_schedules PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(martlet_predict PRIVATE martlet_simulated_schedules)
target_link_options(martlet_predict PRIVATE -Wl,--gc-sections,--no-undefined)
martlet_install(martlet_predict ${MARTLET_PRIVATE_DIR})

add_library(martlet_calibrate STATIC
    calibrate/linpack_rates.c calibrate/machine_text.c calibrate/paths.c calibrate/plasma_costs.c calibrate/figures.c
    ../pic/model/workload.c)
target_link_libraries(martlet_calibrate PUBLIC martlet_linpack_cpu martlet_pic_cpu martlet_energy PRIVATE OpenMP::OpenMP_C PkgConfig::LAPACKE)

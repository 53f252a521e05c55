# One source plays both vendors' libraries, under the names that the meter loads.
foreach(library nvidia-ml amd_smi)
    add_library(stand_in_${library} SHARED stand_in_gpus.c)
    set_target_properties(stand_in_${library} PROPERTIES
        OUTPUT_NAME ${library} SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/stand_ins)
endforeach()

martlet_add_command(energy_on_any_host energy stand_in_host.c)
target_link_libraries(energy_on_any_host PRIVATE -Wl,--wrap=gethostname)

add_executable(regions_example ${PROJECT_SOURCE_DIR}/examples/energy/regions.c)
target_link_libraries(regions_example PRIVATE martlet-energy)

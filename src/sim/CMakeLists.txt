# The simulator is a shared library, which simulated programs link to as they would to an MPI.
# Its kit is all that martlet cc adds to a command line.
set(kit ${PROJECT_BINARY_DIR}/${MARTLET_PRIVATE_DIR})

add_library(martlet_sim SHARED
    patterns.c placement.c simulation.c
    engine/agenda.c engine/calendar.c engine/context.cpp engine/crash.c engine/globals.c engine/halt.c engine/peers.c
    engine/pool.c engine/ranks.c engine/replay.c engine/stacks.c engine/stopwatch.c
    network/dragonfly.c network/fat_tree.c network/flows.c network/injection.c network/manifests.c network/max_min.c
    network/network.c network/packets.c network/topology.c network/torus.c
    power/budget.c power/chunks.c power/idle.c power/nodes.c
    program/clock.c program/modules.c program/objects.c program/process.c program/runtimes.c program/surroundings.c
    transport/deadlock.c transport/mailbox.c transport/message.c transport/protocol.c transport/transfer.c
    transport/wire.c)
add_subdirectory(mpi)
target_include_directories(martlet_sim PRIVATE include ${RANDOM123_INCLUDE_DIR})
target_compile_definitions(martlet_sim PRIVATE MARTLET_SIM)
target_link_libraries(martlet_sim PUBLIC martlet_base PRIVATE Boost::context ${CMAKE_DL_LIBS}
                      ${CMAKE_CURRENT_BINARY_DIR}/aliases.ld)
target_link_options(martlet_sim PRIVATE -Wl,-Bsymbolic-functions,-z,now,--exclude-libs=ALL)
set_target_properties(martlet_sim PROPERTIES C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden
                      INTERPROCEDURAL_OPTIMIZATION ON)
martlet_install(martlet_sim ${MARTLET_PRIVATE_DIR})

# This part is linked into programs, so it is never built with a sanitizer.
execute_process(COMMAND ${CMAKE_C_COMPILER} "-###" -x c /dev/null ERROR_VARIABLE link_line)
string(REGEX MATCH "-dynamic-linker\"? \"?([^ \"]+)" interpreter_option "${link_line}")
set_source_files_properties(linked/start.c PROPERTIES COMPILE_DEFINITIONS MARTLET_INTERPRETER="${CMAKE_MATCH_1}")
add_library(martlet_linked STATIC
    linked/clocks.c linked/getopt.c linked/hidden_state.c linked/module.c linked/openmp.c linked/place.c linked/start.c
    linked/streams.c linked/threads.c)
target_compile_options(martlet_linked PRIVATE -fno-sanitize=all -fno-builtin -fdebug-prefix-map=${PROJECT_BINARY_DIR}=.)
set_target_properties(martlet_linked PROPERTIES POSITION_INDEPENDENT_CODE ON)
martlet_install(martlet_linked ${MARTLET_PRIVATE_DIR})
add_dependencies(martlet_sim martlet_linked)

configure_file(include/mpi.h ${kit}/include/mpi.h COPYONLY)
configure_file(${PROJECT_SOURCE_DIR}/include/martlet/sim.h ${kit}/include/martlet/sim.h COPYONLY)
configure_file(linked/module.ld ${kit}/module.ld COPYONLY)

# mpi.h gives each function the symbol that --wrap would, so a link test with no header finds it too.
file(STRINGS include/mpi.h declarations REGEX "^MARTLET_MPI\\(")
string(REGEX MATCHALL "MARTLET_MPI\\([a-zA-Z_]+, [A-Za-z0-9_]+" declarations "${declarations}")
list(TRANSFORM declarations REPLACE ".*, " "" OUTPUT_VARIABLE functions)
set(link_options "-shared -z now -init martlet_register_module --wrap=main\n")
string(APPEND link_options "--exclude-libs=libmartlet_linked.a\n")
foreach(function ${functions})
    string(APPEND link_options "--wrap=MPI_${function} --wrap=PMPI_${function}\n")
    string(APPEND aliases "__wrap_PMPI_${function} = __wrap_MPI_${function};\n")
endforeach()
file(CONFIGURE OUTPUT ${kit}/link.options CONTENT "${link_options}")
file(CONFIGURE OUTPUT aliases.ld CONTENT "${aliases}")

install(DIRECTORY ${kit}/include DESTINATION ${MARTLET_PRIVATE_DIR})
install(FILES ${kit}/link.options ${kit}/module.ld DESTINATION ${MARTLET_PRIVATE_DIR})

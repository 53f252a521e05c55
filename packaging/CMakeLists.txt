# The man pages come from running the programs, which a cross-build cannot do.
if(NOT CMAKE_CROSSCOMPILING AND NOT MARTLET_SANITIZE)
    set(pages ${PROJECT_BINARY_DIR}/share/man/man1)
    list(TRANSFORM MARTLET_COMMANDS REPLACE ".+" "martlet_\\0_program" OUTPUT_VARIABLE programs)
    add_custom_command(OUTPUT ${pages}/martlet.1
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/man.sh $<TARGET_FILE_DIR:martlet> ${pages} ${MARTLET_COMMANDS}
        DEPENDS man.awk man.sh martlet xhpl ${programs} COMMENT "Writing the man pages" VERBATIM)
    add_custom_target(man ALL DEPENDS ${pages}/martlet.1)
    install(DIRECTORY ${pages} TYPE MAN)
endif()

foreach(program IN ITEMS martlet xhpl)
    install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ${program})
endforeach()

# Two Debian packages, so that martlet itself needs nothing of NVIDIA's.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME martlet)
set(CPACK_PACKAGE_CONTACT "The Martlet project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_MARTLET_PACKAGE_NAME martlet)
set(CPACK_DEBIAN_MARTLET_DESCRIPTION "A Linpack that drops in for HPL, a particle-in-cell plasma code, an energy
meter with Z-plots, and a network and power simulator for MPI programs.")
set(CPACK_DEBIAN_MARTLET_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_MARTLET_PACKAGE_DEPENDS "gnuplot-nox | gnuplot, fonts-dejavu-core, gcc, libc6-dev")
set(CPACK_DEBIAN_MARTLET_PACKAGE_RECOMMENDS "g++")
set(CPACK_DEBIAN_MARTLET_PACKAGE_SUGGESTS "bash-completion, opencl-icd")

set(CPACK_DEBIAN_CUDA_PACKAGE_NAME martlet-cuda)
set(CPACK_DEBIAN_CUDA_DESCRIPTION "The CUDA plug-in. It needs NVIDIA's driver, and cuBLAS and NVRTC of CUDA ${CUDAToolkit_VERSION_MAJOR}.")
set(CPACK_DEBIAN_CUDA_PACKAGE_DEPENDS "martlet (= ${PROJECT_VERSION})")

set(CPACK_MARTLET_NEEDED_FILES ${MPIEXEC_EXECUTABLE} ${CBLAS_LINK_LIBRARIES} ${MARTLET_CC})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/debian_depends.cmake)
include(CPack)

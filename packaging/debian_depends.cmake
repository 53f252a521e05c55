# CPack reads this as it runs. The libraries' names leave open which MPI launcher, compiler and variant of the BLAS the
# build chose, so the packages that hold those are added.
foreach(needed IN LISTS CPACK_MARTLET_NEEDED_FILES)
    file(REAL_PATH ${needed} path)
    execute_process(COMMAND dpkg-query --search ${path} OUTPUT_VARIABLE owner ERROR_QUIET)
    if(owner MATCHES "^([^:]+):")
        string(APPEND CPACK_DEBIAN_MARTLET_PACKAGE_DEPENDS ", ${CMAKE_MATCH_1}")
    endif()
endforeach()

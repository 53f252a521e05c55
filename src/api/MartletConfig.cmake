# find_package(Martlet) gives Martlet::martlet, which brings MPI with it, and Martlet::energy.
# find_package(Martlet COMPONENTS energy) does not look for MPI.
include(${CMAKE_CURRENT_LIST_DIR}/MartletTargets.cmake)

foreach(martlet_component IN LISTS Martlet_FIND_COMPONENTS)
    if(Martlet_FIND_REQUIRED_${martlet_component} AND NOT TARGET Martlet::${martlet_component})
        set(Martlet_FOUND FALSE)
        set(Martlet_NOT_FOUND_MESSAGE "Martlet has no component ${martlet_component}; it has martlet and energy")
        return()
    endif()
endforeach()

if(NOT Martlet_FIND_COMPONENTS STREQUAL energy)
    get_property(martlet_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    list(FILTER martlet_languages INCLUDE REGEX "^(C|CXX)$")
    # The MPI is the one that the library was built on, unless the project has chosen one.
    get_target_property(martlet_C_wrapper Martlet::martlet MARTLET_MPICC)
    string(REGEX REPLACE "mpicc([^/]*)$" "mpicxx\\1" martlet_CXX_wrapper "${martlet_C_wrapper}")
    foreach(martlet_language IN LISTS martlet_languages)
        if(NOT DEFINED MPI_${martlet_language}_COMPILER AND EXISTS "${martlet_${martlet_language}_wrapper}")
            set(MPI_${martlet_language}_COMPILER ${martlet_${martlet_language}_wrapper} CACHE FILEPATH "MPI's compiler")
        endif()
    endforeach()
    include(CMakeFindDependencyMacro)
    find_dependency(MPI COMPONENTS ${martlet_languages})
    foreach(martlet_language IN LISTS martlet_languages)
        set_property(TARGET Martlet::martlet APPEND PROPERTY INTERFACE_LINK_LIBRARIES MPI::MPI_${martlet_language})
    endforeach()
endif()

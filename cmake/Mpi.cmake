# The MPI is chosen by its compiler: -DMPI_C_COMPILER=mpicc.mpich, or MPICC in the environment of a first build.
if(NOT MPI_C_COMPILER AND DEFINED ENV{MPICC})
    set(MPI_C_COMPILER $ENV{MPICC} CACHE FILEPATH "The compiler of the MPI to build with" FORCE)
endif()

# Its launcher is beside it. Where several MPIs share a folder, that and its HDF5 have the same suffix.
if(MPI_C_COMPILER)
    cmake_path(GET MPI_C_COMPILER PARENT_PATH mpi_folder)
    cmake_path(GET MPI_C_COMPILER EXTENSION MPI_EXECUTABLE_SUFFIX)
    find_program(MPIEXEC_EXECUTABLE mpiexec${MPI_EXECUTABLE_SUFFIX} HINTS ${mpi_folder})
    string(REPLACE . hdf5- MARTLET_MPIS_OWN_HDF5 "${MPI_EXECUTABLE_SUFFIX}")
endif()
find_package(MPI REQUIRED COMPONENTS C)

# The MPI libraries that an ELF field of these files names.
function(martlet_mpi_names field result)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${ARGN} OUTPUT_VARIABLE headers ERROR_QUIET)
    string(REGEX MATCHALL "${field} +libmpi[^\n]*" names "${headers}")
    list(TRANSFORM names REPLACE "${field} +" "")
    set(${result} ${names} PARENT_SCOPE)
endfunction()

# Whether the libraries after `result` use this MPI or none. With another they would link, and crash at the first call.
function(martlet_check_same_mpi what result)
    martlet_mpi_names(NEEDED theirs ${ARGN})
    martlet_mpi_names(SONAME ours ${MPI_C_LIBRARIES})
    set(${result} ON PARENT_SCOPE)
    foreach(name IN LISTS theirs)
        if(name IN_LIST ours)
            return()
        endif()
    endforeach()
    if(theirs AND ours)
        message(WARNING "${what} is built on ${theirs}, but the MPI that was chosen is ${ours}")
        set(${result} OFF PARENT_SCOPE)
    endif()
endfunction()

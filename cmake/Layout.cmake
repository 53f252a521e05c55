# Where things go. The build tree has the same layout as an installation, and each part finds the others by a relative
# path. So both work in the same way, and either can be moved.
set(CMAKE_INSTALL_DOCDIR share/doc/martlet CACHE PATH "The manual and the examples, under the prefix")
include(GNUInstallDirs)
if(IS_ABSOLUTE ${CMAKE_INSTALL_BINDIR} OR IS_ABSOLUTE ${CMAKE_INSTALL_LIBDIR} OR IS_ABSOLUTE ${CMAKE_INSTALL_DOCDIR})
    message(FATAL_ERROR "Give CMAKE_INSTALL_BINDIR, LIBDIR and DOCDIR relative to CMAKE_INSTALL_PREFIX")
endif()
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME martlet)

# The commands' programs, the private libraries, the plug-ins, and all that martlet cc adds to a command line.
set(MARTLET_PRIVATE_DIR ${CMAKE_INSTALL_LIBDIR}/martlet)

# martlet_place(TARGET FOLDER) builds a target into a folder of the layout, from where it finds the private libraries.
function(martlet_place target folder)
    file(RELATIVE_PATH to_private /${folder} /${MARTLET_PRIVATE_DIR})
    set_target_properties(${target} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
        INSTALL_RPATH $ORIGIN/${to_private} INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
endfunction()

# martlet_install(TARGET FOLDER [words for install(TARGETS)]) installs it there too.
function(martlet_install target folder)
    martlet_place(${target} ${folder})
    install(TARGETS ${target} ${ARGN} DESTINATION ${folder})
endfunction()

# A program for the user's PATH. It gets a link at the top of the build tree as well, such as build/xhpl.
function(martlet_install_program target)
    martlet_install(${target} ${CMAKE_INSTALL_BINDIR})
    file(CREATE_LINK ${CMAKE_INSTALL_BINDIR}/${target} ${PROJECT_BINARY_DIR}/${target} SYMBOLIC)
endfunction()

install(DIRECTORY include/martlet TYPE INCLUDE)

# These keep their places beside each other, so that the manual's links hold.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_DOCDIR})
foreach(folder IN ITEMS docs examples)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_DOCDIR}/${folder} SYMBOLIC)
    install(DIRECTORY ${folder} TYPE DOC USE_SOURCE_PERMISSIONS PATTERN *.out EXCLUDE)
endforeach()
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)

# The program, its man page, the library with its CMake package, and the .deb and tarball that hold them.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_custom_command(OUTPUT queens.1 COMMAND queens_program --man > queens.1 DEPENDS queens_program)
add_custom_target(queens_man_page ALL DEPENDS queens.1)

# Where the tarball has its own libraries.
set_property(TARGET queens_program APPEND PROPERTY INSTALL_RPATH $ORIGIN/../lib/queens)
# And where any were found outside the system's folders, as in a conda environment.
set_target_properties(queens_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS queens_program)
install(TARGETS queens EXPORT queens-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/queens TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/queens.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md CHANGELOG.md CITATION.cff LICENSE TYPE DOC)
install(DIRECTORY checker docs examples TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/queens)
install(EXPORT queens-targets NAMESPACE queens:: DESTINATION ${package_folder})
configure_package_config_file(cmake/queens-config.cmake.in queens-config.cmake INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(queens-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/queens-config.cmake ${PROJECT_BINARY_DIR}/queens-config-version.cmake
        DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The queens developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/bundle-libraries.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only a program that links the library needs these.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libfmt-dev, libhwy-dev, libsqlite3-dev")
if(QUEENS_MPI)
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libmpich-dev | mpi-default-dev")
endif()
include(CPack)

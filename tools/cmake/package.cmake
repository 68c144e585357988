# What `cmake --install` puts in place, and the .deb and the tarball that `cpack` makes of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Installs a header and, in turn, those of carom's that it includes.
function(carom_install_header header)
  get_property(installed GLOBAL PROPERTY carom_installed_headers)
  if(header IN_LIST installed)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY carom_installed_headers "${header}")

  set(file "${PROJECT_SOURCE_DIR}/src/${header}")
  get_filename_component(folder "carom/${header}" DIRECTORY)
  install(FILES "${file}" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/${folder}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(STRINGS "${file}" includes REGEX "^#include \"carom/")
  foreach(line IN LISTS includes)
    string(REGEX REPLACE "^#include \"carom/([^\"]+)\".*" "\\1" included "${line}")
    carom_install_header("${included}")
  endforeach()
endfunction()

install(TARGETS carom)
install(TARGETS carom_library EXPORT carom_targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
carom_install_header(carom.hpp)

set(config_folder "${CMAKE_INSTALL_LIBDIR}/cmake/carom")
set(version_file "${PROJECT_BINARY_DIR}/package/carom-config-version.cmake")
write_basic_package_version_file("${version_file}" COMPATIBILITY SameMajorVersion)
install(EXPORT carom_targets NAMESPACE carom:: FILE carom-targets.cmake DESTINATION "${config_folder}")
install(FILES "${CMAKE_CURRENT_LIST_DIR}/carom-config.cmake" "${version_file}" DESTINATION "${config_folder}")

install(DIRECTORY "${PROJECT_SOURCE_DIR}/scenarios" DESTINATION "${CMAKE_INSTALL_DATADIR}/carom")
install(PROGRAMS "${PROJECT_SOURCE_DIR}/tools/plot.gp" "${PROJECT_SOURCE_DIR}/tools/plot.py"
  DESTINATION "${CMAKE_INSTALL_DATADIR}/carom/tools" OPTIONAL)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES "${PROJECT_SOURCE_DIR}/README.md" DESTINATION "${CMAKE_INSTALL_DOCDIR}" OPTIONAL)

# The program prints the rest itself, so it must be able to run here.
if(NOT CMAKE_CROSSCOMPILING)
  install(CODE "
    set(program \"$<TARGET_FILE:carom>\")
    set(data_folder \"${CMAKE_INSTALL_DATADIR}\")
    set(manual_folder \"${CMAKE_INSTALL_MANDIR}\")")
  install(SCRIPT "${CMAKE_CURRENT_LIST_DIR}/install_printed_files.cmake")
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME "carom-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The carom project")
set(CPACK_PACKAGE_DESCRIPTION "carom simulates balls and convex rigid bodies from JSON scenarios, with exact
simultaneous impacts and the same bits on every machine.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-dejavu-core)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, libicu-dev, libqhull-dev")
include(CPack)

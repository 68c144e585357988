include("${PROJECT_SOURCE_DIR}/tools/cmake/embed.cmake")
carom_embed(carom_commands replay_files "${CMAKE_CURRENT_LIST_DIR}/replay" *.html *.css *.js)

option(CAROM_RASTER "Draw PNG and GIF pictures, where cairo and cgif are installed" ON)
find_package(PkgConfig QUIET)

# Links the pkg-config modules after `loss`, if they are installed, and defines CAROM_HAS_<name>.
function(carom_link_optional name loss)
  if(CAROM_RASTER AND PKG_CONFIG_FOUND)
    pkg_check_modules(CAROM_${name} QUIET IMPORTED_TARGET ${ARGN})
  endif()
  if(TARGET PkgConfig::CAROM_${name})
    target_link_libraries(carom_commands PRIVATE PkgConfig::CAROM_${name})
    target_compile_definitions(carom_commands PRIVATE CAROM_HAS_${name})
  else()
    message(STATUS "Building without ${ARGV2}, so there will be no ${loss}")
  endif()
endfunction()

carom_link_optional(CAIRO "PNG or GIF pictures" cairo cairo-ft fontconfig)
carom_link_optional(CGIF "GIF pictures" cgif)
carom_link_optional(TURBOJPEG "JPEG images in PNG or GIF pictures" libturbojpeg)

include("${PROJECT_SOURCE_DIR}/tools/cmake/embed.cmake")
carom_embed(carom_library replay_files "${CMAKE_CURRENT_LIST_DIR}/replay" *.html *.css *.js)

# Only the headers of these libraries are used here. They are loaded when a picture needs them:
# see formats/shared_library.hpp.
option(CAROM_RASTER "Draw PNG and GIF pictures, where cairo and cgif are installed" ON)
target_link_libraries(carom_library PRIVATE ${CMAKE_DL_LIBS})

function(carom_use_headers library loss)
  set(folders "")
  foreach(header IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER "CAROM_${header}" folder)
    find_path(${folder} ${header} PATH_SUFFIXES cairo freetype2)
    mark_as_advanced(${folder})
    if(NOT CAROM_RASTER OR NOT ${folder})
      message(STATUS "Building without ${library}, so there will be no ${loss}")
      return()
    endif()
    list(APPEND folders "${${folder}}")
  endforeach()
  string(TOUPPER "CAROM_HAS_${library}" definition)
  target_compile_definitions(carom_library PRIVATE ${definition})
  target_include_directories(carom_library SYSTEM PRIVATE ${folders})
endfunction()

carom_use_headers(cairo "PNG or GIF pictures" cairo-ft.h ft2build.h fontconfig/fontconfig.h)
carom_use_headers(cgif "GIF pictures" cgif.h)
carom_use_headers(turbojpeg "JPEG images in PNG or GIF pictures" turbojpeg.h)

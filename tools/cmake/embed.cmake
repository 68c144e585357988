# carom_embed(<target> <function> <folder> <pattern>...)
#
# Compiles the files in and below `folder` that match a pattern into `target`. Declare
#
#     namespace carom { std::span<const EmbeddedFile> <function>(); }
#
# to get them, sorted by their path below the folder. EmbeddedFile is in carom/io/assets/embedded_file.hpp.
# Files that match the regular expression after EXCLUDE are left out.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(carom_embed target function folder)
    cmake_parse_arguments(embed "" EXCLUDE "" ${ARGN})
    list(TRANSFORM embed_UNPARSED_ARGUMENTS PREPEND "${folder}/" OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE names RELATIVE "${folder}" CONFIGURE_DEPENDS ${patterns})
    if(embed_EXCLUDE)
      list(FILTER names EXCLUDE REGEX "${embed_EXCLUDE}")
    endif()
    list(TRANSFORM names PREPEND "${folder}/" OUTPUT_VARIABLE files)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
    add_custom_command(OUTPUT "${source}"
      COMMAND "${CMAKE_COMMAND}" "-Dfunction=${function}" "-Dfolder=${folder}" "-Dnames=${names}"
        "-Dsource=${source}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      DEPENDS ${files} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      VERBATIM)
    target_sources(${target} PRIVATE "${source}")
  endfunction()
  return()
endif()

# The build runs this file as a script to write the source.
set(entries "")
list(LENGTH names count)
foreach(name IN LISTS names)
  file(READ "${folder}/${name}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  file(SIZE "${folder}/${name}" size)
  string(APPEND entries "    {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE "${source}" "#include <array>
#include \"carom/io/assets/embedded_file.hpp\"
#pragma GCC diagnostic ignored \"-Woverlength-strings\"
namespace carom {
std::span<const EmbeddedFile> ${function}() {
  static constexpr std::array<EmbeddedFile, ${count}> files{{
${entries}  }};
  return files;
}
}
")

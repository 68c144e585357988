target_compile_definitions(carom PRIVATE CAROM_VERSION="${PROJECT_VERSION}")
target_link_libraries(carom PRIVATE Threads::Threads)

# Nothing that takes time happens in the option parser, and optimising it is slow.
set_source_files_properties(cli/command_line.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)

include("${PROJECT_SOURCE_DIR}/tools/cmake/embed.cmake")
carom_embed(carom gallery_files "${PROJECT_SOURCE_DIR}/scenarios" *.json EXCLUDE "pairs|queries")

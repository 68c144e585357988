target_compile_definitions(carom PRIVATE CAROM_VERSION="${PROJECT_VERSION}")
target_link_libraries(carom PRIVATE Threads::Threads)

# CLI11 is slow to optimise and gains nothing by it. -O0 would harm the rest, because the linker may
# take this file's copy of any inline function.
set_source_files_properties(cli/command_line.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Release,RelWithDebInfo>:-O1>)

include("${PROJECT_SOURCE_DIR}/tools/cmake/embed.cmake")
carom_embed(carom gallery_files "${PROJECT_SOURCE_DIR}/scenarios" *.json EXCLUDE "pairs|queries")

# Loading the shared C++ runtime is a quarter of the time of a small run. Sanitizers need it shared.
include(CheckLinkerFlag)
check_linker_flag(CXX "-static-libstdc++;-static-libgcc" CAROM_HAS_STATIC_RUNTIME)
if(CAROM_HAS_STATIC_RUNTIME AND NOT "${CMAKE_CXX_FLAGS} ${CMAKE_EXE_LINKER_FLAGS}" MATCHES "-fsanitize")
  target_link_options(carom PRIVATE "$<$<CONFIG:Release>:-static-libstdc++;-static-libgcc>")
endif()

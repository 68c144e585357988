target_compile_definitions(carom PRIVATE CAROM_VERSION="${PROJECT_VERSION}")

# CLI11 is slow to optimise and gains nothing by it. -O0 would harm the rest, because the linker may
# take this file's copy of any inline function.
set_source_files_properties(cli/command_line.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Release,RelWithDebInfo>:-O1>)

include("${PROJECT_SOURCE_DIR}/tools/cmake/embed.cmake")
carom_embed(carom gallery_files "${PROJECT_SOURCE_DIR}/scenarios" *.json EXCLUDE "pairs|queries")

# Loading the C++ runtime and ICU as shared libraries adds half to the time of a small run, so a
# release takes their archives where there are any. Sanitizers need the runtime shared. ICU's 30 MB
# of tables must come along: were they left shared, the loader would copy them at every start.
include(CheckLinkerFlag)
set(static_runtime -static-libstdc++ -static-libgcc LINKER:--as-needed)
check_linker_flag(CXX "${static_runtime}" CAROM_HAS_STATIC_RUNTIME)
if(CAROM_HAS_STATIC_RUNTIME AND NOT "${CMAKE_CXX_FLAGS} ${CMAKE_EXE_LINKER_FLAGS}" MATCHES "-fsanitize|-stdlib")
  target_link_options(carom PRIVATE "$<$<CONFIG:Release>:${static_runtime}>")
  get_filename_component(icu_folder "${ICU_UC_LIBRARY}" DIRECTORY)
  set(icu_archives "${icu_folder}/libicui18n.a" "${icu_folder}/libicuuc.a" "${icu_folder}/libicudata.a")
  if(EXISTS "${icu_folder}/libicudata.a")
    target_link_libraries(carom PRIVATE "$<$<CONFIG:Release>:${icu_archives};${CMAKE_DL_LIBS}>")
  endif()
endif()

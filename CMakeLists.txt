cmake_minimum_required(VERSION 3.18)
project(carom VERSION 1.1.0 LANGUAGES CXX DESCRIPTION "A batch collision simulator")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" carom_is_top_level)
if(carom_is_top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or RelWithDebInfo" FORCE)
endif()

option(CAROM_UNITY "Compile each folder as one unit, which is faster from scratch" ON)
option(CAROM_WERROR "Treat warnings as errors" OFF)
option(CAROM_PROGRAM "Build the carom command as well as the library" ${carom_is_top_level})
option(CAROM_TESTS "Offer the tests and benchmarks as targets" ${carom_is_top_level})

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# Gives a target the project's warnings and floating-point rules. Fusing a multiply and an add
# rounds once instead of twice, so results would depend on the processor; g++ fuses even with
# contraction off when it vectorises straight-line code for a processor that has FMA.
function(carom_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE
    -ffp-contract=off -fno-math-errno -fno-trapping-math $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>
    -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
    # g++ 12 at -O3 raises these two falsely inside std::string, std::optional and std::variant.
    "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized>"
    $<$<BOOL:${CAROM_WERROR}>:-Werror>)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CAROM_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# Adds the .cpp files in and below `folder` to a target, as one unity group to a folder. The
# stages of geometry/ and of engine/step/ inline one another, so each of the two is a single group.
function(carom_add_folder target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp")
  target_sources(${target} PRIVATE ${sources})
  foreach(source IN LISTS sources)
    get_filename_component(parent "${source}" DIRECTORY)
    file(RELATIVE_PATH group "${CMAKE_CURRENT_SOURCE_DIR}" "${parent}")
    string(REGEX REPLACE "^(geometry|engine/step)/.*" "\\1" group "${group}")
    string(MAKE_C_IDENTIFIER "${group}" group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

add_subdirectory(src)

if(CAROM_TESTS AND CAROM_PROGRAM)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tools/benchmarks)
endif()

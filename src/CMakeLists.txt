find_package(Threads REQUIRED)

# Headers are included as "carom/math/vector.hpp", here as in an installed tree.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/include/carom" SYMBOLIC)

add_library(carom_library STATIC)
add_library(carom::carom ALIAS carom_library)
set_target_properties(carom_library PROPERTIES OUTPUT_NAME carom EXPORT_NAME carom)
carom_configure(carom_library)

# So that it can go into a shared object, such as a Python module. Nothing replaces its functions
# there, so they may still be inlined.
set_target_properties(carom_library PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(carom_library PRIVATE -fno-semantic-interposition)

target_include_directories(carom_library PUBLIC "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>")
target_link_libraries(carom_library PRIVATE Threads::Threads)

# Adds folders to a target. One with needs of its own states them in folder.cmake.
macro(carom_add_layers target)
  foreach(folder ${ARGN})
    carom_add_folder(${target} ${folder})
    include("${CMAKE_CURRENT_SOURCE_DIR}/${folder}/folder.cmake" OPTIONAL)
  endforeach()
endmacro()

# A folder includes only those before it.
carom_add_layers(carom_library math geometry model impact engine io)
if(NOT CAROM_PROGRAM)
  return()
endif()

# What only the commands use. It is not installed, so users of the library need no picture libraries.
add_library(carom_commands STATIC)
carom_configure(carom_commands)
target_link_libraries(carom_commands PUBLIC carom_library Threads::Threads)
carom_add_layers(carom_commands analysis render)

find_package(CLI11 2 REQUIRED)
add_executable(carom)
carom_configure(carom)
target_link_libraries(carom PRIVATE carom_commands carom_library CLI11::CLI11)
carom_add_layers(carom cli)

if(carom_is_top_level)
  include("${PROJECT_SOURCE_DIR}/tools/cmake/package.cmake")
endif()

find_package(nlohmann_json 3.9 REQUIRED)
find_package(Threads REQUIRED)

# Headers are included as "carom/math/vector.hpp", here as in an installed tree.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/include/carom" SYMBOLIC)

add_library(carom_library STATIC)
add_library(carom::carom ALIAS carom_library)
set_target_properties(carom_library PROPERTIES OUTPUT_NAME carom EXPORT_NAME carom)
carom_configure(carom_library)
target_include_directories(carom_library PUBLIC "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>")
target_link_libraries(carom_library
  PRIVATE Threads::Threads "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json>")

# A folder includes only those before it. One with needs of its own states them in folder.cmake.
set(folders math geometry model impact engine io)
if(CAROM_PROGRAM)
  list(APPEND folders analysis render)
endif()
foreach(folder IN LISTS folders)
  carom_add_folder(carom_library ${folder})
  include("${CMAKE_CURRENT_SOURCE_DIR}/${folder}/folder.cmake" OPTIONAL)
endforeach()

if(NOT CAROM_PROGRAM)
  return()
endif()

find_package(CLI11 2 REQUIRED)
add_executable(carom)
carom_configure(carom)
carom_add_folder(carom cli)
target_link_libraries(carom PRIVATE carom_library CLI11::CLI11)
include("${CMAKE_CURRENT_SOURCE_DIR}/cli/folder.cmake" OPTIONAL)

if(carom_is_top_level)
  include("${PROJECT_SOURCE_DIR}/tools/cmake/package.cmake")
endif()

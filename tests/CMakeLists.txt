find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  message(STATUS "Catch2 is not installed, so there are no unit tests")
  return()
endif()

add_library(carom_test_support STATIC EXCLUDE_FROM_ALL)
carom_configure(carom_test_support)
carom_add_folder(carom_test_support support)
set_target_properties(carom_test_support PROPERTIES UNITY_BUILD OFF)
target_include_directories(carom_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(carom_test_support PUBLIC CAROM_CATCH_VERSION=${Catch2_VERSION_MAJOR})
target_link_libraries(carom_test_support PUBLIC carom_commands Catch2::Catch2)

# The tests spend their time in the library, so optimising them only slows the build.
target_compile_options(carom_test_support PUBLIC -O0)

# One program to a folder. `cmake --build build --target unit_tests` builds them all.
add_custom_target(unit_tests)
foreach(folder math geometry model impact engine io analysis render)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  if(sources)
    add_executable(test_${folder} EXCLUDE_FROM_ALL)
    carom_configure(test_${folder})
    carom_add_folder(test_${folder} ${folder})
    target_link_libraries(test_${folder} PRIVATE carom_test_support)
    add_test(NAME ${folder} COMMAND test_${folder} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    add_dependencies(unit_tests test_${folder})
  endif()
endforeach()

# A program written for release 1. The tests of the package also build it against an installation.
add_executable(test_release1 EXCLUDE_FROM_ALL release1/library/main.cpp)
target_link_libraries(test_release1 PRIVATE carom::carom)
add_test(NAME release1 COMMAND test_release1)
add_dependencies(unit_tests test_release1)

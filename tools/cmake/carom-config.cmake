# What find_package(carom) reads. It defines the target carom::carom.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
if(NOT TARGET Qhull::qhullstatic_r)
  find_dependency(Qhull)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/carom-targets.cmake")

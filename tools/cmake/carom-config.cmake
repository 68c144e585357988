# What find_package(carom) reads. It defines the target carom::carom.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(ICU COMPONENTS i18n uc data)
if(NOT TARGET Qhull::qhull_r)
  find_dependency(Qhull)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/carom-targets.cmake")

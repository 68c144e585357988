# The shared library: conda-forge exports no other, and Debian's static one cannot go into a shared object.
find_package(Qhull REQUIRED)
target_link_libraries(carom_library PRIVATE Qhull::qhull_r)

# The static library, so that a run without hulls does not wait for another shared one to load.
find_package(Qhull REQUIRED)
target_link_libraries(carom_library PRIVATE Qhull::qhullstatic_r)

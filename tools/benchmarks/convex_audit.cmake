target_include_directories(benchmark_convex_audit PRIVATE "${PROJECT_SOURCE_DIR}/tests")

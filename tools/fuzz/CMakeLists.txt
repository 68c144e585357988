# libFuzzer targets for the readers. This is a project of its own, since it needs clang and
# instruments the whole library; docs/scenarios.md has the commands.
cmake_minimum_required(VERSION 3.18)
project(carom_fuzz LANGUAGES CXX)

add_compile_options(-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)
add_subdirectory(../.. carom EXCLUDE_FROM_ALL)

foreach(reader scenario table mesh)
  add_executable(fuzz_${reader} ${reader}.cpp)
  target_link_libraries(fuzz_${reader} PRIVATE carom::carom)
endforeach()

find_package(ICU REQUIRED COMPONENTS i18n uc data)
find_package(FastFloat REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
target_link_libraries(carom_library PRIVATE ICU::i18n ICU::uc ICU::data
  "$<BUILD_INTERFACE:FastFloat::fast_float>" "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json>")

# Optional: it changes no output, only how fast numbers are written.
find_package(dragonbox QUIET)
if(dragonbox_FOUND)
  get_target_property(dragonbox_headers dragonbox::dragonbox INTERFACE_INCLUDE_DIRECTORIES)
  list(GET dragonbox_headers 0 dragonbox_headers)
  set_source_files_properties("${CMAKE_CURRENT_LIST_DIR}/text/spell_number.cpp" PROPERTIES
    COMPILE_DEFINITIONS CAROM_HAS_DRAGONBOX COMPILE_OPTIONS "-isystem${dragonbox_headers}")
endif()

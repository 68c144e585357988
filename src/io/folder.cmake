find_package(ICU REQUIRED COMPONENTS i18n uc data)
find_package(FastFloat REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
target_link_libraries(carom_library PRIVATE ICU::i18n ICU::uc ICU::data
  "$<BUILD_INTERFACE:FastFloat::fast_float>" "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json>")

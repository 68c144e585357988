#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Addresses that hold their bytes themselves: `data:image/png;base64,...` (RFC 2397).
namespace carom {

[[nodiscard]] std::string data_address(std::string_view media_type, std::string_view bytes);

/// Absent unless `address` is such an address, in base 64.
[[nodiscard]] std::optional<std::string> bytes_at_data_address(std::string_view address);

}  // namespace carom

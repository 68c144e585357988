#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "carom/io/text/escape.hpp"

#ifdef CAROM_HAS_DRAGONBOX
#include <dragonbox/dragonbox.h>

namespace carom {
namespace {

/// "0000" to "9999".
constexpr auto four_digits = [] {
    std::array<std::array<char, 4>, 10'000> table{};
    for (int group = 0; group < 10'000; ++group) {
        for (int place = 3, rest = group; place >= 0; --place, rest /= 10)
            table[group][place] = static_cast<char>('0' + rest % 10);
    }
    return table;
}();

/// At most 17 digits follow the zeros of "0.00".
constexpr int most_places = 19;

constexpr auto powers_of_ten = [] {
    std::array<std::uint64_t, most_places + 1> powers{1};
    for (int i = 1; i <= most_places; ++i) powers[i] = 10 * powers[i - 1];
    return powers;
}();

/// Nearly every number of a table has a fraction, and a size at which its shortest text has no
/// exponent. This spells those as std::to_chars does, in half the time; for others it returns null.
char* spell_ordinary_number(char* out, double value) {
    const double size = std::abs(value);
    if (!(size >= 1e-3 && size < 1e3)) return nullptr;
    const auto decimal = jkj::dragonbox::to_decimal(size, jkj::dragonbox::policy::sign::ignore);
    if (decimal.exponent >= 0) return nullptr;

    // Signs and lengths cannot be guessed, so all places are written, whether they count or not.
    const int places = -decimal.exponent;
    const auto whole = static_cast<std::uint64_t>(static_cast<int>(size));
    const std::uint64_t fraction =
        (decimal.significand - whole * powers_of_ten[places]) * powers_of_ten[most_places - places];
    const int width = 1 + static_cast<int>(whole >= 10) + static_cast<int>(whole >= 100);
    *out = '-';
    out += static_cast<int>(value < 0);
    std::memcpy(out, four_digits[whole * powers_of_ten[4 - width]].data(), 4);
    out += width;

    const std::uint64_t high = fraction / 100'000'000;
    const auto middle = static_cast<std::uint32_t>(high % 100'000'000);
    const auto low = static_cast<std::uint32_t>(fraction % 100'000'000);
    std::memcpy(out, four_digits[high / 100'000'000].data(), 4);  // the point replaces its zero
    std::memcpy(out + 4, four_digits[middle / 10'000].data(), 4);
    std::memcpy(out + 8, four_digits[middle % 10'000].data(), 4);
    std::memcpy(out + 12, four_digits[low / 10'000].data(), 4);
    std::memcpy(out + 16, four_digits[low % 10'000].data(), 4);
    *out = '.';
    return out + 1 + places;
}

}  // namespace
}  // namespace carom
#endif

char* carom::spell_number(char* out, double value) {
#ifdef CAROM_HAS_DRAGONBOX
    if (char* const end = spell_ordinary_number(out, value)) return end;
#endif
    return std::to_chars(out, out + longest_number_text, value + 0.0).ptr;
}

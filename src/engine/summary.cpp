#include "carom/engine/summary.hpp"

namespace carom {

std::string digest_text(std::uint64_t digest) {
    std::string text(16, '0');
    for (auto digit = text.rbegin(); digit != text.rend(); ++digit, digest >>= 4) {
        *digit = "0123456789abcdef"[digest & 15];
    }
    return text;
}

}  // namespace carom

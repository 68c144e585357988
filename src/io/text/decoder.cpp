#include "carom/io/text/decoder.hpp"

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/ucsdet.h>

#include <array>
#include <span>

#include "carom/model/problem.hpp"

namespace carom {
namespace {

void require_icu(UErrorCode status) {
    if (U_FAILURE(status)) throw RunError(std::string("ICU failed: ") + u_errorName(status));
}

UConverter* open_converter(const char* encoding) {
    UErrorCode status = U_ZERO_ERROR;
    UConverter* converter = ucnv_open(encoding, &status);
    require_icu(status);
    return converter;
}

/// ICU calls this with the bytes of each invalid sequence, and with none when it resets or closes.
void read_as_windows_1252(const void* /*context*/, UConverterToUnicodeArgs* output,
                          const char* bytes, std::int32_t count, UConverterCallbackReason reason,
                          UErrorCode* status) {
    if (reason > UCNV_IRREGULAR) return;
    *status = U_ZERO_ERROR;
    const icu::LocalUConverterPointer windows(ucnv_open("windows-1252", status));
    std::array<UChar, U8_MAX_LENGTH + 1> letters{};
    count = ucnv_toUChars(windows.getAlias(), letters.data(), letters.size(), bytes, count, status);
    ucnv_cbToUWriteUChars(output, letters.data(), count, 0, status);
}

}  // namespace

std::string detect_encoding(std::string_view first_bytes) {
    // ICU gives any bytes 10 as UTF-16, and 10 more for each Latin character among the first 15.
    // One such character may be a stray zero byte in UTF-8.
    constexpr std::int32_t least_confidence = 30;
    constexpr std::size_t sample_bytes = 64;
    const std::string_view sample = first_bytes.substr(0, sample_bytes);

    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), sample.data(), static_cast<int>(sample.size()), &status);
    std::int32_t count = 0;
    const UCharsetMatch** best_first = ucsdet_detectAll(detector.getAlias(), &count, &status);
    for (const UCharsetMatch* match : std::span(best_first, count)) {
        const char* name = ucsdet_getName(match, &status);
        if (ucsdet_getConfidence(match, &status) < least_confidence) break;
        if (std::string_view(name).starts_with("UTF")) return name;
    }
    return "UTF-8";
}

Decoder::Decoder(const std::string& encoding)
    : from_(open_converter(encoding.c_str()), ucnv_close),
      to_(open_converter("UTF-8"), ucnv_close) {
    UErrorCode status = U_ZERO_ERROR;
    ucnv_setToUCallBack(from_.get(),
                        encoding == "UTF-8" ? read_as_windows_1252 : UCNV_TO_U_CALLBACK_STOP,
                        nullptr, nullptr, nullptr, &status);
}

bool Decoder::decode(std::string_view bytes, bool are_last, std::string& text) {
    // A byte becomes three at most, and the start of a character may be waiting from the last call.
    text.resize(3 * (bytes.size() + U8_MAX_LENGTH));
    char* written = text.data();
    const char* read = bytes.data();
    std::array<UChar, 1024> pivot;
    UChar* pivot_read = pivot.data();
    UChar* pivot_written = pivot.data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(to_.get(), from_.get(), &written, written + text.size(), &read,
                   read + bytes.size(), pivot.data(), &pivot_read, &pivot_written,
                   pivot.data() + pivot.size(), /*reset=*/0, static_cast<UBool>(are_last), &status);
    text.resize(written - text.data());
    return U_SUCCESS(status) != 0;
}

}  // namespace carom

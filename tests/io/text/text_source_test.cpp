#include "carom/io/text/text_source.hpp"

#include <unistd.h>

#include <array>

#include "support/catch.hpp"
#include "support/problems.hpp"

namespace carom {
namespace {

template <class Unit>
std::string bytes_of(std::basic_string_view<Unit> units, bool big_endian) {
    std::string bytes;
    for (const Unit unit : units) {
        for (std::size_t place = 0; place < sizeof(Unit); ++place) {
            bytes += static_cast<char>(unit >> 8 * (big_endian ? sizeof(Unit) - 1 - place : place));
        }
    }
    return bytes;
}

std::string decoded(std::string bytes) {
    TextSource source("f", std::move(bytes));
    return std::string(source.read());
}

}  // namespace

TEST_CASE("UTF-16 and UTF-32 read alike in either byte order, with or without a mark") {
    const bool big_endian = GENERATE(false, true);
    const std::size_t unmarked = GENERATE(0, 1);
    const std::u16string_view narrow = u"\ufeff{\r\n\"é撞🎱\"";
    const std::u32string_view wide = U"\ufeff{\r\n\"é撞🎱\"";
    CHECK(decoded(bytes_of(narrow.substr(unmarked), big_endian)) == "{\r\n\"é撞🎱\"");
    CHECK(decoded(bytes_of(wide.substr(unmarked), big_endian)) == "{\r\n\"é撞🎱\"");
}

TEST_CASE("only the first byte order mark is dropped") {
    CHECK(decoded("\ufeffx\ufeff") == "x\ufeff");
    CHECK(decoded("\ufeff").empty());
}

TEST_CASE("a byte that is not UTF-8 is Windows-1252, even beside UTF-8") {
    CHECK(decoded("caf\xe9 \x80 \x96") == "café € –");
    CHECK(decoded("é \xe9 é") == "é é é");
    CHECK(decoded("\xe2\x82 \x81") == "â‚ \u0081");
    CHECK(decoded("ends in \xf0\x9f\x8e") == "ends in ðŸŽ");
    CHECK(decoded("\xed\xa0\x80") == "í\u00a0€");  // a surrogate
    CHECK(decoded(std::string(5000, '\x80')).size() == 15000);
}

TEST_CASE("a stray zero byte does not make UTF-8 into UTF-16") {
    const std::size_t place = GENERATE(range(0, 12));
    const std::string text = std::string("t,id,x,y\n0,a,1,2\n").insert(place, 1, '\0');
    CHECK(decoded(text) == text);
}

TEST_CASE("damaged UTF-16 is refused") {
    const std::string whole = bytes_of<char16_t>(u"\ufeffab🎱", false);
    const std::string message = "f: the file begins as UTF-16LE text, but is damaged or cut off";
    CHECK(refusal_of([&] { decoded(whole.substr(0, 5)); }) == message);
    CHECK(refusal_of([&] { decoded(whole.substr(0, 8)); }) == message);
    CHECK(refusal_of([&] { decoded(whole.substr(0, 8) + whole.substr(2, 2)); }) == message);
}

TEST_CASE("a character may arrive a byte at a time") {
    const auto [encoding, bytes, expected] = GENERATE(table<std::string, std::string, std::string>(
        {{"UTF-8", "a🎱\xf0\x9f-\xe9é", "a🎱ðŸ-éé"},
         {"UTF-16BE", bytes_of<char16_t>(u"a🎱é", true), "a🎱é"}}));
    Decoder decoder(encoding);
    std::string all;
    std::string text;
    for (const char& byte : bytes) {
        REQUIRE(decoder.decode({&byte, 1}, &byte == &bytes.back(), text));
        all += text;
    }
    CHECK(all == expected);
}

TEST_CASE("lines end with LF, CRLF or CR") {
    TextSource source("f", std::string("a\r\nb\rc\n\nd"));
    std::vector<std::string> lines;
    for (std::string line; source.read_line(line);) lines.push_back(line);
    CHECK(lines == std::vector<std::string>{"a", "b", "c", "", "d"});
    CHECK(source.line_number() == 5);
}

TEST_CASE("a short line from a pipe is returned while the pipe is still open") {
    std::array<int, 2> ends{};
    REQUIRE(::pipe(ends.data()) == 0);
    TextSource source("/dev/fd/" + std::to_string(ends[0]));
    std::string line;
    REQUIRE(::write(ends[1], "1\n", 2) == 2);
    CHECK((source.read_line(line) && line == "1"));
    CHECK_FALSE(source.has_line());
    ::close(ends[1]);
    CHECK_FALSE(source.read_line(line));
    ::close(ends[0]);
}

}  // namespace carom

#include "carom/io/json/parser.hpp"

#include <bit>
#include <cmath>

#include "carom/io/text/escape.hpp"
#include "carom/math/constants.hpp"
#include "carom/math/random.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace carom {
namespace {

using TextPairs = std::vector<std::pair<std::string, std::string>>;

double json_number_in(const std::string& text) {
    return std::get<double>(parse_json(text, "f").value);
}

std::string records_in(std::string text) {
    TextSource source("f", std::move(text));
    JsonRecords records(source);
    std::string all;
    while (const std::optional<Json> record = records.next()) all += json_text(*record) + ';';
    return all;
}

}  // namespace

TEST_CASE("what is forgiven reads like strict JSON") {
    for (const auto& [written, strict] : TextPairs{
             {"[1, /* , */ 2, // ]\r3, /**/]", "[1, 2, 3]"},
             {R"({"a": {"b": [],},})", R"({"a": {"b": []}})"},
             {"[\u00a01,\u3000\ufeff2\u200b]", "[1, 2]"},
             {"[.5, -.5, +1, 5., 1E2, 1e-999]", "[0.5, -0.5, 1, 5, 100, 0]"},
             {"[True, FALSE, Null]", "[true, false, null]"},
             {R"(["/* a */,]", "\"\\", "\u00e9\ud83c\udfb1", ""])",
              R"(["/* a */,]", "\"\\", "é🎱", ""])"},
         }) {
        CHECK(json_text(parse_json(written, "f")) == strict);
    }
}

TEST_CASE("every double comes back from JSON with its bits") {
    Random random(2);
    for (int round = 0; round < 1000; ++round) {
        const double any = std::bit_cast<double>(random.bits() & ~(std::uint64_t{1} << 52));
        int exponent = 0;
        for (const double value : {-std::abs(any), 1000 * std::frexp(any, &exponent)}) {
            std::string text;
            append_number(text, value);
            REQUIRE(json_number_in(text) == value);
        }
    }
    CHECK(std::signbit(json_number_in("-0")));
    CHECK(std::signbit(json_number_in("-0e0")));
}

TEST_CASE("a whole number that a double would round is kept exactly") {
    CHECK(json_number_in("9007199254740991") == 0x1p53 - 1);
    CHECK(json_text(parse_json("9007199254740993", "f")) == "9007199254740993");
    CHECK(json_text(parse_json("18446744073709551615", "f")) == "18446744073709551615");
    CHECK(json_number_in("18446744073709551616") == 0x1p64);
}

TEST_CASE("what is not finite is parsed, so that it can be named") {
    CHECK(std::isnan(json_number_in("NaN")));
    CHECK(json_number_in("-Infinity") == -infinity);
    CHECK(json_number_in("1e999") == infinity);
    CHECK(json_number_in(std::string(400, '9')) == infinity);
    CHECK(parse_json("[NaN, null]", "f").array()->back().is_null());
}

TEST_CASE("keys and values know their line, and their column in characters") {
    const Json json = parse_json("/* a\r\nb */ {\"é🎱\": +1,\r\t\"b\": [0, 22]}", "f", 10);
    const auto place = [](TextPosition at) { return std::pair<int, int>(at.line, at.column); };
    const Json::Object& members = *json.object();
    CHECK(place(json.position) == std::pair(11, 6));
    CHECK(place(members[0].value.position) == std::pair(11, 13));
    CHECK(place(members[1].position) == std::pair(12, 2));
    CHECK(place(members[1].value.array()->back().position) == std::pair(12, 11));
    CHECK(parse_json("\n[1]", "--set", 0).position.line == 0);
}

TEST_CASE("a fault of syntax is named with its place and its path") {
    for (const auto& [written, message] : TextPairs{
             {"[1 2]", "f:1:4: [1]: expected a comma or ]"},
             {"[1}", "f:1:3: [1]: expected a comma or ]"},
             {R"({"a": 1 "b": 2})", "f:1:9: expected a comma or }"},
             {R"({"a" 1})", "f:1:6: a: expected a colon after the key"},
             {"{1: 2}", "f:1:2: expected a key in quotes"},
             {R"({"a": })", "f:1:7: a: expected a value"},
             {"[1,,]", "f:1:4: [1]: expected a value"},
             {"]", "f:1:1: expected a value"},
             {R"({"a": [1,)", "f:1:10: a[1]: the input ends before the JSON does"},
             {R"({"\q": 1})", "f:1:2: the text has a bad escape"},
             {"[\"a\tb\"]", "f:1:2: [0]: the text has a bad escape or a control character"},
             {"[\"a\\\n\"]", "f:1:2: [0]: the text has no closing quote on its line"},
             {"[007]", R"(f:1:2: [0]: "007" has a leading zero)"},
             {"[1.2.3]", R"(f:1:2: [0]: "1.2.3" is not a number)"},
             {"[nullx]", R"(f:1:2: [0]: unexpected word "nullx")"},
             {"[\u22121]", "f:1:2: [0]: a minus sign is -"},
             {"[1] /*/", "f:1:5: the comment is never closed"},
             {R"({"a": 1, "a": 2})", R"(f:1:10: a: duplicate key "a")"},
         }) {
        const std::string& text = written;
        const std::string refusal = refusal_of([&] { return parse_json(text, "f"); });
        CHECK(refusal.substr(0, message.size()) == message);
    }
}

TEST_CASE("nesting is refused just past its limit") {
    const auto nested = [](std::size_t depth) {
        return refusal_of(
            [&] { return parse_json(std::string(depth, '[') + std::string(depth, ']'), "f"); });
    };
    CHECK(nested(max_json_depth) == "accepted");
    CHECK(nested(max_json_depth + 1) == "f:1:65: [0][0][0]: nested deeper than the limit of 64");
}

TEST_CASE("records come from lines or from one array") {
    const std::string both = R"({"a": 1};{"a": 2};)";
    CHECK(records_in("{\"a\":\n1}\n\n{\"a\": 2} // last") == both);
    CHECK(records_in(R"([{"a": 1}, {"a": 2},])") == both);
    CHECK(records_in("[ ]").empty());
    CHECK(refusal_of([] { records_in("[{}"); }) == "f:1:4: the input ends before the JSON does");
    CHECK(refusal_of([] { records_in("[{} {}]"); }) == "f:1:5: expected a comma or ]");
}

}  // namespace carom

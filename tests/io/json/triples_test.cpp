#include "carom/io/json/parser.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace carom {
namespace {

class KeepingSink : public JsonSink {
    void see_member(const std::string& /*key*/, const Json& /*value*/) override {}
    bool take_element(const std::string& /*key*/, const Json& /*element*/) override {
        return false;
    }
};

Json document_in(const std::string& text) {
    TextSource source("f", text);
    std::vector<Problem> problems;
    KeepingSink sink;
    return parse_json(source, problems, sink);
}

std::string list_of_triples(std::size_t count, const std::string& last = "[1, 2, 3]") {
    std::string text = "[";
    for (std::size_t index = 1; index < count; ++index) text += "[100000, -0.5, 0], ";
    return text + last + ']';
}

}  // namespace

TEST_CASE("a long list of triples is packed, and is written as it was read") {
    for (const std::size_t count : {Json::fewest_triples, Json::fewest_triples + 1}) {
        const std::string text = list_of_triples(count);
        const Json list = document_in(text);
        REQUIRE(list.triples() != nullptr);
        CHECK(list.triples()->back().position.column == text.rfind('[') + 1);
        CHECK(json_text(list) == text);
        CHECK(json_text(document_in(indented_json_text(list))) == text);
    }
    CHECK(document_in(list_of_triples(Json::fewest_triples - 1)).array() != nullptr);
}

TEST_CASE("a list with anything but triples stays a plain one") {
    const std::string odd = GENERATE("[1, 2]", R"([1, "1/3", 2])", "null", "[1, 2, [3]]");
    for (const std::size_t count : {Json::fewest_triples, Json::fewest_triples + 1}) {
        const Json list = document_in(list_of_triples(count, odd));
        REQUIRE(list.array() != nullptr);
        REQUIRE(list.array()->size() == count);
        CHECK(json_text(list.array()->back()) == odd);
        CHECK(json_text((*list.array())[1]).ends_with(", -0.5, 0]"));
    }
}

}  // namespace carom

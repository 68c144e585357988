#include <unistd.h>

#include <bit>
#include <cstdio>

#include "carom/io/load_scene.hpp"
#include "carom/io/output/row_writer.hpp"
#include "carom/io/table/local_numbers.hpp"
#include "carom/io/table/table_reader.hpp"
#include "carom/io/text/escape.hpp"
#include "carom/math/random.hpp"
#include "support/catch.hpp"

namespace carom {

TEST_CASE("any text and any number come back from a table as they went in") {
    constexpr std::string_view letters = "=+-@'\"\\,;|# \t\r\n1a";
    Random random(1);
    for (const Format format : {Format::csv, Format::jsonl}) {
        RowText row(format, {"id", "x"});
        std::string table = format == Format::csv ? row.header() + '\n' : "";
        std::vector<std::pair<std::string, double>> written(3000);
        for (auto& [text, number] : written) {
            text.resize(1 + random.below(5));
            for (char& letter : text) letter = letters[random.below(letters.size())];
            number = std::bit_cast<double>(random.bits() & ~(std::uint64_t{1} << 52));  // finite
            row.text(text);
            row.number(number);
            table.append(row.finish()) += '\n';
        }

        TableReader reader("table", table);
        std::vector<std::pair<std::string, double>> read;
        while (reader.next()) read.emplace_back(reader.text(0), reader.number(1));
        CHECK(read == written);
    }
}

TEST_CASE("a doubtful mark takes its meaning from the numbers before it") {
    const auto after = [](std::string_view earlier, std::string_view cell) {
        LocalNumbers numbers(false);
        REQUIRE(numbers.read(earlier).number);
        return numbers.read(cell);
    };
    CHECK(after("7", "1,234").number == 1.234);
    CHECK(after("0,5", "1,234").number == 1.234);
    CHECK(after("0,5", "1.234").number == 1234);
    CHECK(after("0.5", "-1,234").number == -1234);
    CHECK(after("1.234.567", "1.234").number == 1234);
    CHECK(after("0.5", "0,234").number == 0.234);
    CHECK(after("1.234", "0,5").is_ambiguous);
    CHECK_FALSE(after("7", "1,23,4").number);
    CHECK(LocalNumbers(true).read("1,234").is_ambiguous);
}

TEST_CASE("what is not text is replaced in JSON and XML") {
    using namespace std::string_view_literals;
    CHECK(json_text("é\xff\x01\"\xe2\x82"sv) == R"("é�\u0001\"��")");
    CHECK(xml_text("<é\xff\x01\n'&"sv) == "&lt;é��&#10;&#39;&amp;");
}

TEST_CASE("values are spelt for their format") {
    const auto spelling = [](Format format) {
        RowText row(format, {"a", "b", "c", "d", "e"});
        row.value({});
        row.value(true);
        row.value(std::uint64_t{100000});
        row.value(std::vector<double>{1, -0.0});
        row.value(std::vector<std::string>{"=x", "y"});
        return std::string(row.finish());
    };
    CHECK(spelling(Format::csv) == ",true,100000,1 0,'=x y");
    CHECK(spelling(Format::jsonl) ==
          R"({"a":null,"b":true,"c":100000,"d":[1, 0],"e":["=x", "y"]})");
}

TEST_CASE("a file with a scratch name goes when the name does") {
    std::string path;
    {
        const ScratchName name(P_tmpdir);
        path = name.path();
        write_whole_file(path, "x");
        REQUIRE(::access(path.c_str(), F_OK) == 0);
    }
    CHECK(::access(path.c_str(), F_OK) != 0);
}

TEST_CASE("the library loads a scene with changes") {
    const Scene scene = load_scene("scenarios/two-hit-one-45.json", {"simulation.duration=7"});
    CHECK(scene.body_count() == 3);
    CHECK(scene.settings.duration == 7);
}

}  // namespace carom

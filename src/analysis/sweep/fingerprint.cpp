#include "carom/analysis/sweep/fingerprint.hpp"

#include <utility>

#include "carom/io/scenario/scenario_schema.hpp"
#include "carom/math/hash.hpp"

namespace carom {
namespace {

class Fingerprint {
public:
    void add(std::uint64_t number) { digest_.add(number); }

    void add(std::string_view text) {
        add(text.size());
        for (const char letter : text) add(static_cast<unsigned char>(letter));
    }

    /// Paths differ from one machine to the next, and no image changes a result.
    void add(const Json& json) {
        if (const Json::Array* array = json.array()) {
            add(array->size());
            for (const Json& element : *array) add(element);
        } else if (const Json::Object* object = json.object()) {
            for (const auto& [key, value, position] : *object) {
                add(key);
                if (key != "image" && key != "path") add(value);
            }
        } else {
            add(json_text(json));
        }
    }

    /// One at a time, since there may be millions.
    void add_bodies(const std::vector<BodySpec>& bodies) {
        add(bodies.size());
        for (const BodySpec& body : bodies) add(schema::body()->write(body, 3));
    }

    /// Letters alone, so that no spreadsheet takes it for a number.
    [[nodiscard]] std::string text() const {
        std::string letters(12, 'a');
        std::uint64_t bits = digest_.value();
        for (char& letter : letters)
            letter += static_cast<char>(std::exchange(bits, bits / 26) % 26);
        return letters;
    }

private:
    Digest digest_;
};

}  // namespace

std::string sweep_fingerprint(Scenario scenario, const SweepGrid& grid, const std::string& rest,
                              int numerics) {
    Fingerprint print;
    print.add(numerics);
    print.add(rest);
    print.add_bodies(std::exchange(scenario.bodies, {}));
    print.add_bodies(scenario.overrides);
    for (const LayoutSpec& layout : scenario.layouts) {
        if (const auto* file = std::get_if<FileSpec>(&layout.type)) print.add_bodies(file->rows);
    }
    // Saved sweeps have the default law in their fingerprints, and only a full table has another.
    if (!scenario.table || !scenario.table->is_full()) scenario.simulation.impact_is_given = true;
    print.add(schema::scenario()->write(scenario, 3));

    // The first values, the size and the last value settle a range or a draw. A list may differ
    // anywhere, but is never longer than a command line.
    constexpr std::uint64_t values_of_a_range = 4096;
    print.add(grid.size());
    print.add(grid.seed_offset(grid.size() - 1));
    for (const Axis& axis : grid.axes()) {
        print.add(axis.change().path);
        print.add(axis.size());
        const std::uint64_t shown =
            axis.is_list() ? axis.size() : std::min(axis.size(), values_of_a_range);
        for (std::uint64_t index = 0; index < shown; ++index) {
            print.add(axis.is_draw() ? Json{axis.draw(Random(0))} : axis[index]);
        }
        print.add(axis.is_draw() ? Json{axis.draw(Random(1))} : axis[axis.size() - 1]);
    }
    return print.text();
}

}  // namespace carom

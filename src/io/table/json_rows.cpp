#include <algorithm>
#include <utility>

#include "carom/io/json/input.hpp"
#include "carom/io/json/parser.hpp"
#include "carom/io/table/row_source.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

/// Flat objects, in a list or one to a line. The first gives the columns.
class JsonRows final : public RowSource {
public:
    explicit JsonRows(TextSource& source) : RowSource(source.name()), records_(source) {
        first_is_waiting_ = read_record();
        if (!first_is_waiting_) return;
        for (const JsonMember& member : members()) add_column(member.key);
        keys_ = columns_;
        adopt_tracking_columns();
        texts_.resize(columns_.size());
    }

    bool next() override {
        if (!std::exchange(first_is_waiting_, false) && !read_record()) return false;
        cells_.assign(columns_.size(), nullptr);
        const Json::Object& all = members();
        for (std::size_t place = 0; place < all.size(); ++place) {
            const Json*& cell = cells_[column_of(all[place].key, place)];
            if (cell != nullptr) refuse("the row has this value twice", all[place].key);
            cell = &all[place].value;
            if (cell->array() || cell->object()) {
                refuse("expected a number or text: each row is a flat object", all[place].key);
            }
        }
        return true;
    }

    std::string_view text(std::size_t column) override {
        const Json* cell = cells_[column];
        if (cell == nullptr || cell->is_null()) return {};
        if (const std::string* words = cell->text()) return *words;
        Reading reading;  // a number reads as it does for an id in a scenario
        if (auto number = Input(*cell, reading).text()) return texts_[column] = std::move(*number);
        return texts_[column] = cell->number() ? number_text(*cell->number()) : json_text(*cell);
    }

    std::optional<double> as_number(std::size_t column) override {
        const Json* cell = cells_[column];
        if (cell != nullptr && cell->number() != nullptr) return *cell->number();
        return typed_number(text(column));
    }

private:
    bool read_record() {
        std::optional<Json> record = records_.next();
        if (!record) return false;
        record_ = std::move(*record);
        line_ = record_.position.line;
        return true;
    }

    [[nodiscard]] const Json::Object& members() const {
        const Json::Object* object = record_.object();
        if (object == nullptr || object->empty()) refuse(R"(expected a row such as {"t": 0, ...})");
        return *object;
    }

    [[nodiscard]] std::size_t column_of(const std::string& key, std::size_t usual_place) const {
        if (usual_place < keys_.size() && keys_[usual_place] == key) return usual_place;
        auto found = std::ranges::find(keys_, key);
        if (found == keys_.end()) found = std::ranges::find(keys_, column_named(key));
        if (found == keys_.end()) refuse("the first row has no such key", key);
        return found - keys_.begin();
    }

    JsonRecords records_;
    Json record_;
    std::vector<std::string> keys_;  ///< of the columns, before any stood in for another
    bool first_is_waiting_ = false;
    std::vector<const Json*> cells_;
    std::vector<std::string> texts_;  ///< of cells that are not strings
};

}  // namespace

std::unique_ptr<RowSource> json_rows(TextSource& source) {
    return std::make_unique<JsonRows>(source);
}

}  // namespace carom

#include "carom/io/json/parser.hpp"

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <numeric>
#include <utility>

#include "carom/io/json/input.hpp"
#include "carom/io/json/strict_json.hpp"
#include "carom/model/limits.hpp"

namespace carom {
namespace {

constexpr const char* json_is_cut_off = "the input ends before the JSON does";

std::optional<Json::Triple> as_triple(const Json& json) {
    const Json::Array* list = json.array();
    if (list == nullptr || list->size() != 3) return std::nullopt;
    Json::Triple triple{{}, json.position};
    for (std::size_t index = 0; index < 3; ++index) {
        if ((*list)[index].number() == nullptr) return std::nullopt;
        triple.numbers[index] = *(*list)[index].number();
    }
    return triple;
}

}  // namespace

/// The SAX handler, which builds Json without recursion and within the limits.
class JsonBuilder {
public:
    /// Without `has_positions`, those of values and faults are unknown.
    JsonBuilder(StrictJson& tokens, std::string file, bool has_positions = true)
        : tokens_(tokens), file_(std::move(file)), has_positions_(has_positions) {}

    JsonSink* sink = nullptr;
    std::vector<Problem>* duplicates = nullptr;  ///< where null, a duplicate key is thrown

    /// Runs `parse`, and gives its faults a file and a path.
    template <class Parse>
    auto guarded(Parse parse) {
        try {
            return parse();
        } catch (JsonFault& fault) {
            throw InputError(problem(std::move(fault)));
        }
    }

    Json read_value() {
        held_ = {};
        nlohmann::json::sax_parse(StrictJson::Iterator{&tokens_}, StrictJson::Iterator{&tokens_},
                                  this, nlohmann::json::input_format_t::json, /*strict=*/false);
        return std::move(result_);
    }

    void expect_end() {
        if (tokens_.peek() == JsonCursor::end) return;
        throw JsonFault{"there is text after the end of the document", tokens_.next_position()};
    }

    Json read_document() {
        return guarded([&] {
            if (tokens_.peek() == JsonCursor::end) throw JsonFault{"the input is empty", {}};
            Json document = read_value();
            expect_end();
            return document;
        });
    }

    bool null() { return tokens_.non_finite() ? scalar({*tokens_.non_finite()}) : scalar({}); }
    bool boolean(bool value) { return scalar({value}); }
    bool number_float(double value, const std::string& /*text*/) { return scalar({value}); }

    /// The parser calls this for whole numbers with a minus sign, so 0 was written -0.
    bool number_integer(std::int64_t value) {
        return scalar({value == 0 ? -0.0 : static_cast<double>(value)});
    }

    bool number_unsigned(std::uint64_t value) {
        constexpr std::uint64_t first_inexact = std::uint64_t{1} << 53;
        return value < first_inexact ? scalar({static_cast<double>(value)}) : scalar({value});
    }

    bool string(std::string& value) { return scalar({value}); }
    static bool binary(nlohmann::json::binary_t& /*value*/) { return false; }  // not in text
    bool start_array(std::size_t /*size*/) { return open(false); }
    bool start_object(std::size_t /*size*/) { return open(true); }
    bool end_array() { return close(elements_); }

    bool end_object() {
        find_duplicates();
        return close(members_);
    }

    bool key(std::string& key) {
        count_values();
        members_.push_back({key, {}, placed(tokens_.position())});
        open_.back().awaits_value = true;
        return true;
    }

    bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                     const nlohmann::json::exception& /*error*/) {
        throw JsonFault{syntax_fault(), tokens_.position()};
    }

private:
    /// What counts towards the limits.
    struct Held {
        std::size_t values = 0;
        std::size_t triples = 0;
    };

    static constexpr std::size_t values_in_triple = 4;

    /// A list or an object that is not yet closed. Its parts so far are the top of their stack, or
    /// else in `triples`.
    struct Open {
        bool is_object;
        TextPosition position;
        std::size_t first;  ///< of its parts, in `elements_` or `members_`
        Held held_before;   ///< `held_` when it began
        std::size_t finished = 0;
        bool awaits_value = false;
        Json::Triples triples{};
    };

    [[nodiscard]] TextPosition placed(TextPosition position) const {
        return has_positions_ ? position : TextPosition{};
    }

    /// Why the parser stopped at the current token, from what was due there.
    [[nodiscard]] const char* syntax_fault() const {
        if (tokens_.current() == 0) return json_is_cut_off;
        const bool in_object = !open_.empty() && open_.back().is_object;
        const bool after_key = in_object && open_.back().awaits_value;
        const bool after_mark =
            std::string_view("[{,:").find(tokens_.previous()) != std::string::npos;
        if (!open_.empty() && !after_mark) {
            if (after_key) return "expected a colon after the key";
            return in_object ? "expected a comma or }" : "expected a comma or ]";
        }
        if (tokens_.current() == '"') {
            return R"(the text has a bad escape or a control character; a backslash is written \\, )"
                   R"(and a tab \t)";
        }
        return in_object && !after_key ? "expected a key in quotes" : "expected a value";
    }

    [[nodiscard]] Problem problem(JsonFault fault) const {
        std::string path;
        for (const Open& open : open_) {
            if (!open.is_object) path += '[' + std::to_string(open.finished) + ']';
            if (open.awaits_value) path = path_to(path, members_[open.first + open.finished].key);
        }
        const auto [line, column] = placed(fault.position);
        return {path, std::move(fault.message), file_, line, column};
    }

    void count_values(std::size_t count = 1) {
        held_.values += count;
        if (held_.values <= max_json_values) return;
        throw JsonFault{"more keys and values than the limit of " + std::to_string(max_json_values),
                        tokens_.position()};
    }

    bool scalar(Json&& value) {
        const Held before = held_;
        count_values();
        value.position = placed(tokens_.position());
        return place(std::move(value), before);
    }

    bool open(bool is_object) {
        if (open_.size() == max_json_depth) {
            open_.resize(std::min<std::size_t>(open_.size(), 3));  // the whole path would be noise
            throw JsonFault{"nested deeper than the limit of " + std::to_string(max_json_depth),
                            tokens_.position()};
        }
        const std::size_t first = is_object ? members_.size() : elements_.size();
        open_.push_back({is_object, placed(tokens_.position()), first, held_});
        count_values();
        return true;
    }

    template <class Part>
    bool close(std::vector<Part>& stack) {
        Open closed = std::move(open_.back());
        open_.pop_back();
        const auto first = stack.begin() + closed.first;
        Json value{std::vector<Part>(std::move_iterator(first), std::move_iterator(stack.end())),
                   closed.position};
        stack.erase(first, stack.end());
        if (!closed.triples.empty()) value.value = std::move(closed.triples);
        return place(std::move(value), closed.held_before);
    }

    bool place(Json&& value, Held held_before) {
        if (open_.empty()) {
            result_ = std::move(value);
            return true;
        }
        Open& parent = open_.back();
        if (parent.is_object) {
            if (sink != nullptr && open_.size() == 1) sink->see_member(members_.back().key, value);
            members_.back().value = std::move(value);
        } else if (sink != nullptr && open_.size() == 2 && open_.front().is_object &&
                   sink->take_element(members_.back().key, value)) {
            held_ = held_before;
        } else {
            append(parent, std::move(value));
        }
        ++parent.finished;
        parent.awaits_value = false;
        return true;
    }

    /// A list is packed once it is long enough, and for as long as it holds nothing but triples.
    void append(Open& list, Json&& element) {
        if (!list.triples.empty()) {
            if (const auto triple = as_triple(element)) return pack(list, *triple);
            unpack(list);
        }
        elements_.push_back(std::move(element));
        if (sink == nullptr || list.finished + 1 != Json::fewest_triples) return;
        const auto first = elements_.begin() + list.first;
        if (!std::all_of(first, elements_.end(),
                         [](const Json& each) { return as_triple(each).has_value(); }))
            return;
        for (auto at = first; at != elements_.end(); ++at) pack(list, *as_triple(*at));
        elements_.erase(first, elements_.end());
    }

    void pack(Open& list, const Json::Triple& triple) {
        held_.values -= values_in_triple;
        if (++held_.triples > max_json_triples) {
            throw JsonFault{
                "more points and triangles than the limit of " + std::to_string(max_json_triples),
                tokens_.position()};
        }
        list.triples.push_back(triple);
    }

    void unpack(Open& list) {
        count_values(values_in_triple * list.triples.size());
        held_.triples -= list.triples.size();
        for (const Json::Triple& triple : std::exchange(list.triples, {})) {
            elements_.push_back(triple.unpacked());
        }
    }

    /// Reports and drops each later member of the innermost object that repeats a key.
    void find_duplicates() {
        order_.resize(members_.size() - open_.back().first);
        std::iota(order_.begin(), order_.end(), open_.back().first);
        std::sort(order_.begin(), order_.end(), [&](std::size_t a, std::size_t b) {
            const int order = members_[a].key.compare(members_[b].key);
            return order != 0 ? order < 0 : a < b;
        });
        std::vector<std::size_t> repeats;
        for (std::size_t rank = 1; rank < order_.size(); ++rank) {
            const JsonMember& earlier = members_[order_[rank - 1]];
            const JsonMember& later = members_[order_[rank]];
            if (earlier.key != later.key) continue;
            report_duplicate(earlier, later);
            repeats.push_back(order_[rank]);
        }
        std::sort(repeats.rbegin(), repeats.rend());
        for (const std::size_t repeat : repeats) members_.erase(members_.begin() + repeat);
    }

    void report_duplicate(const JsonMember& earlier, const JsonMember& later) {
        Problem found = problem({duplicate_key_message(earlier, later), later.position});
        found.path = path_to(found.path, later.key);
        if (duplicates == nullptr || duplicates->size() >= limits::reported_problems) {
            throw InputError(std::move(found));
        }
        duplicates->push_back(std::move(found));
    }

    StrictJson& tokens_;
    std::string file_;
    bool has_positions_;
    std::vector<Open> open_;
    std::vector<Json> elements_;
    std::vector<JsonMember> members_;
    std::vector<std::size_t> order_;
    Held held_;
    Json result_;
};

Json parse_json(std::string_view text, const std::string& file, std::size_t line) {
    StrictJson tokens(JsonCursor(text, {static_cast<std::uint32_t>(line), 1}));
    return JsonBuilder(tokens, file, line > 0).read_document();
}

Json parse_json(TextSource& source, std::vector<Problem>& problems, JsonSink& sink) {
    StrictJson tokens{JsonCursor(source)};
    JsonBuilder builder(tokens, source.name());
    builder.sink = &sink;
    builder.duplicates = &problems;
    return builder.read_document();
}

struct JsonRecords::State {
    enum class Layout : std::uint8_t { unknown, lines, array, ended };

    explicit State(TextSource& source)
        : tokens(JsonCursor(source)), builder(tokens, source.name()) {}

    std::optional<Json> next() {
        if (layout == Layout::unknown) {
            layout = tokens.peek() == '[' ? Layout::array : Layout::lines;
            if (layout == Layout::array) tokens.advance();
        } else if (layout == Layout::array && tokens.peek() != ']') {
            // A trailing comma is passed over, and leaves the closing bracket as the token.
            const std::string_view token = tokens.advance();
            if (token == "]") return finish();
            if (token != ",") {
                throw JsonFault{token.empty() ? json_is_cut_off : "expected a comma or ]",
                                tokens.position()};
            }
        }
        if (layout == Layout::array && tokens.peek() == ']') {
            tokens.advance();
            return finish();
        }
        if (layout != Layout::array && tokens.peek() == JsonCursor::end) return std::nullopt;
        return builder.read_value();
    }

    std::nullopt_t finish() {
        layout = Layout::ended;
        builder.expect_end();
        return std::nullopt;
    }

    StrictJson tokens;
    JsonBuilder builder;
    Layout layout = Layout::unknown;
};

JsonRecords::JsonRecords(TextSource& source) : state_(std::make_unique<State>(source)) {}
JsonRecords::~JsonRecords() = default;

std::optional<Json> JsonRecords::next() {
    return state_->builder.guarded([&] { return state_->next(); });
}

}  // namespace carom

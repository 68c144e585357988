#include "carom/io/output/value.hpp"

#include "carom/io/text/escape.hpp"

namespace carom {
namespace {

struct ValueAsJson {
    std::string& out;

    void operator()(std::monostate /*nothing*/) const { out += "null"; }
    void operator()(bool flag) const { out += flag ? "true" : "false"; }
    void operator()(std::uint64_t count) const { out += std::to_string(count); }
    void operator()(double number) const { append_json_number(out, number); }
    void operator()(const std::string& text) const { append_json_text(out, text); }

    template <class Item>
    void operator()(const std::vector<Item>& items) const {
        out += '[';
        for (const Item& item : items) {
            if (&item != items.data()) out += ", ";
            (*this)(item);
        }
        out += ']';
    }
};

}  // namespace

void append_json(std::string& out, const Value& value) { std::visit(ValueAsJson{out}, value); }

}  // namespace carom

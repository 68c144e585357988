#include "carom/model/body_ids.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <utility>

namespace carom {

std::optional<BodyIndex> BodyIds::add(std::string id) {
    const std::optional<BodyIndex> owner = find(id);
    if (2 * named_.size() >= slots_.size()) grow_slots();
    named_.push_back({std::move(id), count_++});
    if (!owner) slots_[slot_of(named_.back().id)] = named_.size();
    return owner;
}

std::optional<BodyIndex> BodyIds::add_numbered(std::string prefix, std::uint64_t first,
                                               BodyIndex count) {
    // Every search tries every range, so the many short ones are kept as names.
    constexpr BodyIndex shortest_range = 1000;
    const bool as_names = count < shortest_range && numbered_.size() >= 4;

    std::optional<BodyIndex> owner;
    for (BodyIndex i = 0; i < count && (as_names || (count_ > 0 && !owner)); ++i) {
        std::string id = prefix + std::to_string(first + i);
        const std::optional<BodyIndex> found = as_names ? add(std::move(id)) : find(id);
        if (!owner) owner = found;
    }
    if (as_names || count == 0) return owner;

    numbered_.push_back({std::move(prefix), first, count_, count});
    count_ += count;
    return owner;
}

void BodyIds::clear() {
    named_.clear();
    numbered_.clear();
    slots_.clear();
    count_ = 0;
}

std::string BodyIds::operator[](BodyIndex body) const {
    const auto after = std::partition_point(numbered_.begin(), numbered_.end(),
                                            [&](const Numbered& ids) { return ids.start <= body; });
    if (after != numbered_.begin()) {
        const Numbered& ids = *std::prev(after);
        const BodyIndex offset = body - ids.start;
        if (offset < ids.count) return ids.prefix + std::to_string(ids.first + offset);
    }
    if (body < named_.size() && named_[body].body == body) return named_[body].id;
    return std::partition_point(named_.begin(), named_.end(),
                                [&](const Named& named) { return named.body < body; })
        ->id;
}

std::optional<BodyIndex> BodyIds::find(std::string_view id) const {
    if (!slots_.empty()) {
        if (const std::uint32_t entry = slots_[slot_of(id)]) return named_[entry - 1].body;
    }
    for (const Numbered& ids : numbered_) {
        if (const std::optional<BodyIndex> body = ids.find(id)) return body;
    }
    return std::nullopt;
}

std::optional<BodyIndex> BodyIds::Numbered::find(std::string_view id) const {
    if (!id.starts_with(prefix)) return std::nullopt;
    id.remove_prefix(prefix.size());
    if (id.size() > 1 && id.front() == '0') return std::nullopt;

    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(id.data(), id.data() + id.size(), number);
    if (error != std::errc{} || end != id.data() + id.size()) return std::nullopt;
    if (number < first || number - first >= count) return std::nullopt;
    return static_cast<BodyIndex>(start + (number - first));
}

std::size_t BodyIds::slot_of(std::string_view id) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = std::hash<std::string_view>{}(id)&mask;
    while (slots_[slot] != 0 && named_[slots_[slot] - 1].id != id) slot = (slot + 1) & mask;
    return slot;
}

void BodyIds::grow_slots() {
    slots_.assign(std::max<std::size_t>(16, 2 * slots_.size()), 0);
    for (std::size_t i = 0; i < named_.size(); ++i) {
        std::uint32_t& entry = slots_[slot_of(named_[i].id)];
        if (entry == 0) entry = i + 1;
    }
}

}  // namespace carom

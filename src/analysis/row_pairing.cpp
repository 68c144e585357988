#include "carom/analysis/row_pairing.hpp"

#include "carom/io/text/spelling.hpp"

namespace carom {

std::string plain_id(const std::string& id) {
    constexpr double largest_exact = 1e15;
    if (id.empty() || id[0] < '0' || id[0] > '9' || id.find('/') != std::string::npos) return id;
    const double number = typed_number(id).value_or(largest_exact);
    const bool is_whole = number < largest_exact && number == std::floor(number);
    return is_whole ? std::to_string(static_cast<std::uint64_t>(number)) : id;
}

std::string subject_key(const TableRow& row) {
    std::string first = plain_id(row.id);
    if (row.partner.empty()) return first;
    std::string second = plain_id(row.partner);
    if (second < first) std::swap(first, second);
    return std::to_string(first.size()) + ':' + first + second;
}

void RowPairing::add(Side side, TableRow row) {
    if (subjects_.size() > most_subjects_) forget_idle_subjects();
    const Place place{row.time, ++arrivals_};
    Subject& subject = subjects_[subject_key(row)];
    subject[side.index].waiting.emplace(place, std::move(row));
    waiting_.emplace(place, std::pair(&subject, side));
    reach(side, place.first);
}

void RowPairing::reach(Side side, double time) {
    reached_[side.index] = std::max(reached_[side.index], time);
    while (!waiting_.empty() && judge_oldest()) continue;
}

double RowPairing::frontier() const {
    const double oldest = waiting_.empty() ? infinity : waiting_.begin()->first.first;
    return std::min({oldest, reached_[0], reached_[1]});
}

/// Whether the row at `time` can have no partner at `partner_time` or later, as that is too far, or
/// one of the two has a nearer row. Of two rows that are equally near, the earlier is the nearest.
bool RowPairing::is_ruled_out(const Subject& subject, Side side, double time,
                              double partner_time) const {
    if (!times_.agree(time, partner_time)) return true;
    if (same_instant(time, partner_time)) return false;

    const double distance = partner_time - time;
    const double earlier = subject[side.other().index].last_judged;
    if (time - earlier <= distance && !same_instant(earlier, partner_time)) return true;

    const std::map<Place, TableRow>& own = subject[side.index].waiting;
    auto rival = own.upper_bound({time, UINT64_MAX});
    while (rival != own.end() && same_instant(time, rival->second.time)) ++rival;
    return rival != own.end() && rival->second.time - partner_time < distance;
}

/// False if that takes rows that have yet to come.
bool RowPairing::judge_oldest() {
    const double time = waiting_.begin()->first.first;
    const auto [subject, side] = waiting_.begin()->second;
    if (std::min(reached_[0], reached_[1]) < time) return false;

    Series& own = (*subject)[side.index];
    Series& other = (*subject)[side.other().index];
    const double partner_time =
        other.waiting.empty() ? reached_[side.other().index] : other.waiting.begin()->second.time;
    if (is_ruled_out(*subject, side, time, partner_time)) {
        TableRow row = take_oldest(own);
        judge_.on_stray(side, row);
        return true;
    }
    const bool rival_may_come = !same_instant(time, partner_time) &&
                                reached_[side.index] - partner_time < partner_time - time;
    if (other.waiting.empty() || rival_may_come) return false;

    TableRow expected = take_oldest((*subject)[Side::expected.index]);
    TableRow got = take_oldest((*subject)[Side::got.index]);
    judge_.on_pair(expected, got);
    return true;
}

TableRow RowPairing::take_oldest(Series& series) {
    auto oldest = series.waiting.extract(series.waiting.begin());
    waiting_.erase(oldest.key());
    series.last_judged = oldest.mapped().time;
    return std::move(oldest.mapped());
}

/// A log has new pairs without end. A row that is more than twice the tolerance ago can be nearer
/// to no later row than its partner is.
void RowPairing::forget_idle_subjects() {
    constexpr std::size_t always_kept = 1000;
    const double now = frontier();
    const auto is_idle = [&](const Series& series) {
        return series.waiting.empty() && !times_.agree((series.last_judged + now) / 2, now);
    };
    std::erase_if(subjects_,
                  [&](const auto& entry) { return std::ranges::all_of(entry.second, is_idle); });
    most_subjects_ = 2 * subjects_.size() + always_kept;
}

}  // namespace carom

#include "carom/analysis/comparison.hpp"

#include "carom/io/text/spelling.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

Comparison::Side opposite_side(Comparison::Side side) {
    return side == Comparison::expected ? Comparison::got : Comparison::expected;
}

/// Spreadsheets and numpy write the id 7 as 7.0 or 7e+00, and 007 as 7.
std::string plain_id(const std::string& id) {
    constexpr double largest_exact = 1e15;
    if (id.empty() || id[0] < '0' || id[0] > '9' || id.find('/') != std::string::npos) return id;
    const double number = typed_number(id).value_or(largest_exact);
    const bool is_whole = number < largest_exact && number == std::floor(number);
    return is_whole ? std::to_string(static_cast<std::uint64_t>(number)) : id;
}

std::string subject_of_row(const TableRow& row) {
    if (!row.partner.empty()) return collision_subject(row.id, row.partner);
    return row.id.empty() ? "" : body_subject(row.id);
}

std::string cell_text(const TableRow::Cell& cell) {
    if (const double* number = std::get_if<double>(&cell)) return number_text(*number + 0.0);
    const auto& text = std::get<std::string>(cell);
    return text.empty() ? "nothing" : in_quotes(text);
}

}  // namespace

/// A pair may be logged in either order.
Comparison::Key Comparison::key_of(const TableRow& row) {
    Key key{plain_id(row.id), plain_id(row.partner)};
    if (key.second < key.first) std::swap(key.first, key.second);
    return key;
}

void Comparison::add(Side side, TableRow row) {
    reach(side, row.time);
    Key key = key_of(row);
    Queue& other = queues_[opposite_side(side)];
    const auto entry = other.index.lower_bound(key);  // the oldest with these ids, if there is one
    if (entry != other.index.end() && entry->first == key &&
        rules_.times.agree(entry->second->row.time, row.time)) {
        Waiting& partner = *entry->second;
        if (first_stray_ && first_stray_->key == key) first_stray_.reset();
        side == got ? compare(partner.row, row, partner.arrival)
                    : compare(row, partner.row, partner.arrival);
        other.rows.erase(entry->second);
        other.index.erase(entry);
        return;
    }

    Queue& own = queues_[side];
    own.rows.push_back({std::move(row), ++arrivals_, {}});
    own.rows.back().entry = own.index.emplace(std::move(key), std::prev(own.rows.end()));
    drop_hopeless(side);
}

void Comparison::reach(Side side, double time) {
    queues_[side].reached = std::max(queues_[side].reached, time);
    drop_hopeless(opposite_side(side));
}

Findings Comparison::finish() {
    reach(expected, infinity);
    reach(got, infinity);
    return findings_;
}

/// Gives up on the rows that the other side has passed.
void Comparison::drop_hopeless(Side side) {
    Queue& queue = queues_[side];
    const double reached = queues_[opposite_side(side)].reached;
    while (!queue.rows.empty()) {
        const Waiting& oldest = queue.rows.front();
        if (oldest.row.time >= reached || rules_.times.agree(oldest.row.time, reached)) return;
        if (oldest.row.time <= rules_.until) note_stray(side, oldest);
        queue.index.erase(oldest.entry);
        queue.rows.pop_front();
    }
}

void Comparison::note_stray(Side side, const Waiting& waiting) {
    const TableRow& row = waiting.row;
    const Key& key = waiting.entry->first;
    ++findings_.rows;
    ++findings_.differing_rows;

    std::optional<Stray> twin;
    if (first_stray_ && first_stray_->side != side && first_stray_->key == key)
        twin.swap(first_stray_);
    const bool is_first = claims_first(row.time, waiting.arrival);
    if (twin) {
        const TableRow& wanted = side == expected ? row : twin->row;
        const TableRow& found = side == expected ? twin->row : row;
        const double error = std::abs(wanted.time - found.time);
        findings_.first = describe(wanted, found, "t", wanted.time, found.time, error);
        if (is_largest(error)) findings_.largest = findings_.first;
    } else if (is_first) {
        const std::string place = row.line > 0 ? " (only in " + place_of(side, row) + ')' : "";
        const char* account =
            side == expected ? "expected, but missing" : "present, but not expected";
        findings_.first = difference_at(row.time, subject_of_row(row), "", account + place);
        first_stray_ = Stray{side, key, row};
    }
}

void Comparison::compare(const TableRow& wanted, TableRow& found, std::uint64_t arrival) {
    align(wanted, found);
    bool differs = false;
    for (std::size_t column = 0; column < rules_.columns.size(); ++column) {
        const TableRow::Cell& want = wanted.cells[column];
        const TableRow::Cell& have = found.cells[column];
        double error = 0;
        if (std::holds_alternative<double>(want) && std::holds_alternative<double>(have)) {
            error = std::abs(std::get<double>(want) - std::get<double>(have));
            if (rules_.numbers.agree(std::get<double>(want), std::get<double>(have))) {
                findings_.largest_allowed = std::max(findings_.largest_allowed, error);
                continue;
            }
        } else if (want == have) {
            continue;
        }
        const auto difference = [&] {
            return describe(wanted, found, rules_.columns[column], want, have, error);
        };
        if (!differs && claims_first(wanted.time, arrival)) findings_.first = difference();
        if (is_largest(error)) findings_.largest = difference();
        differs = true;
    }
    ++findings_.rows;
    findings_.differing_rows += differs ? 1 : 0;
}

/// Some things have two spellings. The normal of a pair logged the other way round is reversed, q
/// and -q are one orientation, and so are angles that are whole turns apart.
void Comparison::align(const TableRow& wanted, TableRow& found) const {
    const auto for_each_number = [&](auto applies, auto visit) {
        for (std::size_t column = 0; column < rules_.columns.size(); ++column) {
            const double* want = std::get_if<double>(&wanted.cells[column]);
            double* have = std::get_if<double>(&found.cells[column]);
            if (want && have && applies(std::string_view(rules_.columns[column])))
                visit(*want, *have);
        }
    };
    const auto is_normal = [](std::string_view name) {
        return name == "nx" || name == "ny" || name == "nz";
    };
    const auto is_quaternion = [](std::string_view name) {
        return name == "qw" || name == "qx" || name == "qy" || name == "qz";
    };
    const auto negate = [](double /*want*/, double& have) { have = -have; };

    if (!wanted.partner.empty() && plain_id(wanted.id) != plain_id(found.id))
        for_each_number(is_normal, negate);

    double alignment = 0;
    for_each_number(is_quaternion, [&](double want, double& have) { alignment += want * have; });
    if (alignment < 0) for_each_number(is_quaternion, negate);

    for_each_number(
        [](std::string_view name) { return name == "angle"; },
        [](double want, double& have) { have += 2 * pi * std::round((want - have) / (2 * pi)); });
}

/// Rows without a partner are found late, so the first difference is not always the first found.
bool Comparison::claims_first(double time, std::uint64_t arrival) {
    if (std::pair(time, arrival) >= first_place_) return false;
    first_place_ = {time, arrival};
    first_stray_.reset();
    return true;
}

bool Comparison::is_largest(double error) const {
    return error > (findings_.largest ? findings_.largest->error : 0);
}

std::string Comparison::place_of(Side side, const TableRow& row) const {
    return rules_.files[side] + ':' + std::to_string(row.line);
}

Difference Comparison::describe(const TableRow& wanted, const TableRow& found,
                                const std::string& column, const TableRow::Cell& want,
                                const TableRow::Cell& have, double error) const {
    std::string account = "expected " + cell_text(want) + ", got " + cell_text(have);
    if (wanted.line > 0 && found.line > 0) {
        account += " (" + place_of(expected, wanted) + ", " + place_of(got, found) + ')';
    }
    return difference_at(wanted.time, subject_of_row(wanted), column, account, error);
}

}  // namespace carom

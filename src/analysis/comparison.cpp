#include "carom/analysis/comparison.hpp"

#include "carom/io/text/spelling.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

std::string subject_of_row(const TableRow& row) {
    if (!row.partner.empty()) return collision_subject(row.id, row.partner);
    return row.id.empty() ? "" : body_subject(row.id);
}

std::string cell_text(const TableRow::Cell& cell) {
    if (const double* number = std::get_if<double>(&cell)) return number_text(*number + 0.0);
    const auto& text = std::get<std::string>(cell);
    return text.empty() ? "blank" : in_quotes(text);
}

/// Where only common times count, a looser tolerance for the values must not bring in more times.
Tolerance tolerance_of_times(const Comparison::Rules& rules) {
    Tolerances tolerances = rules.tolerances;
    if (rules.common_times) tolerances.general = {};
    return tolerances.of("t");
}

}  // namespace

Comparison::Comparison(Rules rules)
    : rules_(std::move(rules)),
      errors_(rules_.columns.size()),
      pairing_(tolerance_of_times(rules_), *this) {
    for (const std::string& column : rules_.columns) {
        tolerances_.push_back(rules_.tolerances.of(column));
    }
}

Findings Comparison::finish() {
    reach(Side::expected, infinity);
    reach(Side::got, infinity);
    return findings_;
}

bool Comparison::is_late(double time) const {
    return time == infinity || (time > rules_.until && !same_instant(time, rules_.until));
}

Comparison::Instant& Comparison::instant_at(Side side, double time) {
    Instant& instant = instants_[side.index];
    if (!same_instant(instant.time, time)) instant = {time};
    return instant;
}

void Comparison::on_pair(const TableRow& wanted, TableRow& found) {
    if (is_late(wanted.time) && is_late(found.time)) return;
    for (const Side side : {Side::expected, Side::got}) {
        Instant& instant = instant_at(side, side == Side::got ? found.time : wanted.time);
        instant.is_common = true;
        for (const TableRow& row : std::exchange(instant.strays, {})) note_stray(side, row);
    }
    if (first_stray_ && subject_key(first_stray_->row) == subject_key(wanted)) first_stray_.reset();
    const double gap = wanted.time - std::exchange(findings_.last_time, wanted.time);
    if (findings_.rows > 0) findings_.longest_gap = std::max(findings_.longest_gap, gap);
    align(wanted, found);
    compare(wanted, found);
}

void Comparison::on_stray(Side side, TableRow& row) {
    if (is_late(row.time)) return;
    Instant& instant = instant_at(side, row.time);
    if (rules_.common_times && !instant.is_common) {
        instant.strays.push_back(std::move(row));
    } else {
        note_stray(side, row);
    }
}

void Comparison::note_stray(Side side, const TableRow& row) {
    ++findings_.rows;
    ++findings_.differing_rows;
    if (rules_.errors) rules_.errors(row.time, {});

    if (!findings_.first) {
        const std::string place = row.line > 0 ? " (only in " + place_of(side, row) + ')' : "";
        const char* account =
            side == Side::expected ? "expected, but missing" : "present, but not expected";
        findings_.first = difference_at(row.time, subject_of_row(row), "", account + place);
        first_stray_ = Stray{side, row};
    } else if (first_stray_ && first_stray_->side != side &&
               subject_key(first_stray_->row) == subject_key(row)) {
        const TableRow& wanted = side == Side::expected ? row : first_stray_->row;
        const TableRow& found = side == Side::expected ? first_stray_->row : row;
        const double error = std::abs(wanted.time - found.time);
        findings_.first = describe(wanted, found, "t", wanted.time, found.time, error);
        if (is_largest(error)) findings_.largest = findings_.first;
        first_stray_.reset();
    }
}

void Comparison::compare(const TableRow& wanted, const TableRow& found) {
    bool differs = false;
    for (std::size_t column = 0; column < rules_.columns.size(); ++column) {
        const TableRow::Cell& want = wanted.cells[column];
        const TableRow::Cell& have = found.cells[column];
        double error = 0;
        if (std::holds_alternative<double>(want) && std::holds_alternative<double>(have)) {
            errors_[column] = error = std::abs(std::get<double>(want) - std::get<double>(have));
            if (tolerances_[column].agree(std::get<double>(want), std::get<double>(have))) {
                findings_.largest_allowed = std::max(findings_.largest_allowed, error);
                continue;
            }
        } else {
            errors_[column] = want == have ? 0 : std::numeric_limits<double>::quiet_NaN();
            if (want == have) continue;
        }
        const auto difference = [&] {
            return describe(wanted, found, rules_.columns[column], want, have, error);
        };
        if (!findings_.first) findings_.first = difference();
        if (is_largest(error)) findings_.largest = difference();
        differs = true;
    }
    ++findings_.rows;
    findings_.differing_rows += differs ? 1 : 0;
    if (!same_instant(wanted.time, found.time)) {
        findings_.largest_lag = std::max(findings_.largest_lag, std::abs(wanted.time - found.time));
    }
    if (rules_.errors) rules_.errors(wanted.time, errors_);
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

bool Comparison::is_largest(double error) const {
    return error > (findings_.largest ? findings_.largest->error : 0);
}

std::string Comparison::place_of(Side side, const TableRow& row) const {
    return rules_.files[side.index] + ':' + std::to_string(row.line);
}

Difference Comparison::describe(const TableRow& wanted, const TableRow& found,
                                const std::string& column, const TableRow::Cell& want,
                                const TableRow::Cell& have, double error) const {
    std::string account = "expected " + cell_text(want) + ", got " + cell_text(have);
    if (wanted.line > 0 && found.line > 0) {
        account +=
            " (" + place_of(Side::expected, wanted) + ", " + place_of(Side::got, found) + ')';
    }
    return difference_at(wanted.time, subject_of_row(wanted), column, account, error);
}

}  // namespace carom

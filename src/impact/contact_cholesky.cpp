#include "carom/impact/contact_cholesky.hpp"

#include <algorithm>
#include <cmath>

#include "carom/impact/contact_system.hpp"

namespace carom {

void ContactCholesky::clear() {
    contacts_.clear();
    starts_.assign(1, 0);
    entries_.clear();
    first_rows_.clear();
}

double ContactCholesky::append(const ContactSystem& system, std::uint32_t contact, double softness,
                               double least_pivot) {
    const ImpactContact& sides = system.cluster().contacts[contact];
    const std::size_t index = contacts_.size();
    std::size_t first = index;
    for (const std::uint32_t body : {sides.a, sides.b}) {
        if (const auto found = first_rows_.find(body); found != first_rows_.end())
            first = std::min(first, found->second);
    }

    const std::size_t start = entries_.size();
    const double diagonal = (1 + softness) * system.coupling(contact, contact);
    double pivot = diagonal;
    for (std::size_t column = first; column < index; ++column) {
        const std::span<const double> earlier = row(column);
        double value = system.coupling(contact, contacts_[column]);
        for (std::size_t back = std::min(earlier.size() - 1, column - first); back > 0; --back)
            value -= earlier[earlier.size() - 1 - back] * entries_[entries_.size() - back];
        value /= earlier.back();
        entries_.push_back(value);
        pivot -= value * value;
    }
    if (!(pivot > least_pivot * diagonal)) {
        entries_.resize(start);
        return diagonal > 0 ? pivot / diagonal : 0;
    }
    entries_.push_back(std::sqrt(pivot));
    starts_.push_back(entries_.size());
    contacts_.push_back(contact);
    first_rows_.try_emplace(sides.a, index);
    if (sides.b != immovable) first_rows_.try_emplace(sides.b, index);
    return pivot / diagonal;
}

void ContactCholesky::solve(std::span<double> values) const {
    for (std::size_t index = 0; index < contacts_.size(); ++index) {
        const std::span<const double> lower = row(index);
        const std::size_t first = index + 1 - lower.size();
        double value = values[index];
        for (std::size_t i = 0; i + 1 < lower.size(); ++i) value -= lower[i] * values[first + i];
        values[index] = value / lower.back();
    }
    for (std::size_t index = contacts_.size(); index-- > 0;) {
        const std::span<const double> lower = row(index);
        const std::size_t first = index + 1 - lower.size();
        const double value = values[index] /= lower.back();
        for (std::size_t i = 0; i + 1 < lower.size(); ++i) values[first + i] -= lower[i] * value;
    }
}

}  // namespace carom

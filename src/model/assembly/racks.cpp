#include <algorithm>
#include <array>
#include <numbers>
#include <numeric>

#include "carom/model/assembly/layouts.hpp"
#include "carom/model/presets.hpp"
#include "carom/model/solid.hpp"

// Racks and rows: the layouts that set bodies side by side.
namespace carom::assembly {
namespace {

bool is_diamond(RackPattern pattern) {
    return pattern == RackPattern::diamond || pattern == RackPattern::nine_ball;
}

bool is_game(RackPattern pattern) {
    return pattern != RackPattern::triangle && pattern != RackPattern::diamond;
}

std::uint64_t rows_of(const RackSpec& rack) {
    if (!is_game(rack.pattern)) return rack.rows.value_or(5);
    return rack.pattern == RackPattern::ten_ball ? 4 : 5;
}

/// The places of a rack, row by row from the apex and each row from right to left.
std::vector<Vec3> rack_places(const RackSpec& rack, Vec3 apex, double pitch) {
    const Vec3 along = direction_degrees(rack.angle_deg);
    const Vec3 across = cross(unit_z, along);
    const std::uint64_t rows = rows_of(rack);

    std::vector<Vec3> places;
    places.reserve(size_of(rack));
    for (std::uint64_t row = 0; row < rows; ++row) {
        const std::uint64_t last = is_diamond(rack.pattern) ? std::min(row, rows - 1 - row) : row;
        const double depth = row * (std::numbers::sqrt3 * pitch / 2);
        for (std::uint64_t i = 0; i <= last; ++i) {
            places.push_back(apex + (depth * along + (i - last / 2.0) * pitch * across));
        }
    }
    return places;
}

/// A ball that the rules put in a given place.
struct Pinned {
    std::size_t ball;   ///< its number, from 1
    std::size_t place;  ///< as numbered in a plain rack, from 1
};

std::vector<Pinned> pinned_balls(RackPattern pattern, Random& random) {
    if (pattern == RackPattern::nine_ball) return {{1, 1}, {9, 5}};
    const bool flipped = random.below(2) == 1;
    if (pattern == RackPattern::ten_ball) {
        return {{1, 1}, {10, 5}, {flipped ? 3U : 2U, 7}, {flipped ? 2U : 3U, 10}};
    }
    // Eight-ball wants a solid in one back corner and a stripe in the other.
    const std::size_t solid = 2 + random.below(6);
    const std::size_t stripe = 9 + random.below(7);
    return {{1, 1}, {8, 5}, {flipped ? stripe : solid, 11}, {flipped ? solid : stripe, 15}};
}

/// Reorders the places of a pool rack so that the n-th is that of ball n.
void rack_by_rules(const LayoutJob& job, RackPattern pattern, std::vector<Vec3>& places) {
    Random random = job.random(RandomStream::order);
    const std::vector<Vec3> plain = places;
    std::array<bool, 16> ball_pinned{};
    std::array<bool, 16> place_pinned{};
    for (const auto [ball, place] : pinned_balls(pattern, random)) {
        places[ball - 1] = plain[place - 1];
        ball_pinned[ball] = place_pinned[place] = true;
    }

    std::array<Vec3, 15> free{};
    std::size_t free_count = 0;
    for (std::size_t place = 1; place <= plain.size(); ++place) {
        if (!place_pinned[place]) free[free_count++] = plain[place - 1];
    }
    random.shuffle(std::span(free.data(), free_count));
    for (std::size_t ball = 1; ball <= plain.size(); ++ball) {
        if (!ball_pinned[ball]) places[ball - 1] = free[--free_count];
    }
}

/// Adds a ball in the colours of its game, unless the layout's `body` gives others.
void add_game_ball(const LayoutJob& job, Body body, Vec3 place, Appearance look) {
    const BodySpec& own = job.spec().body;
    if (own.color) look.color = *own.color;
    if (own.label) look.label = *own.label;
    look.image = job.keys.find(&BodySpec::image).value_or("");

    std::vector<Appearance>& appearances = job.draft.scene.appearances;
    if (appearances.empty()) appearances.emplace_back();
    if (appearances.back() != look) appearances.push_back(std::move(look));
    body.appearance = appearances.size() - 1;
    job.add(body, place);
}

/// A stripe has the colour of the solid that is numbered 8 less.
Appearance pool_ball_look(std::size_t number) {
    constexpr std::array colors{"#f2c118", "#1f4fb5", "#d42a20", "#5b2c8f",
                                "#f07818", "#13794a", "#7d2320", "#16161a"};
    return {colors[(number - 1) % colors.size()], std::to_string(number)};
}

void add_snooker_colors(const LayoutJob& job, const Body& body, const Table& table) {
    constexpr std::array colors{"#f2c118", "#0b5d34", "#7a4520", "#1f4fb5", "#f48fb1", "#16161a"};
    const std::array<Vec3, 6> spots = snooker_spots(table);
    for (std::size_t i = 0; i < spots.size(); ++i) add_game_ball(job, body, spots[i], {colors[i]});
}

Vec3 apex_of(const Scene& scene, const RackSpec& rack, double pitch) {
    if (rack.apex || !scene.table) return rack.apex.value();
    if (rack.pattern != RackPattern::snooker) return foot_spot(*scene.table);

    // The pink has the spot, and the reds stand as near as they can without touching it.
    constexpr double hair = 1e-4;  // m
    return foot_spot(*scene.table) + (pitch + hair) * direction_degrees(rack.angle_deg);
}

/// The diameter of the sphere about a body's position that holds it.
double diameter_of(const BodyKind& kind) {
    return 2 * (kind.is_ball() ? kind.radius : kind.solid->bounding_radius());
}

double width_along(const BodyKind& kind, Quaternion orientation, Vec3 direction) {
    if (kind.is_ball()) return 2 * kind.radius;
    const Vec3 local = rotate(inverse(orientation), direction);
    return dot(kind.solid->support(local) - kind.solid->support(-local), local);
}

/// What racks and rows have in common.
void check_line_up(const LayoutJob& job, const VectorSpec& start, const char* start_key,
                   double angle_deg, double gap) {
    job.draft.check.vector(start, job.path / start_key);
    job.draft.check.number(angle_deg, Range::any, job.path / "angle_deg");
    job.draft.check.number(gap, Range::not_negative, job.path / "gap");
}

bool starts_on_cloth(const LayoutJob& job, const VectorSpec& start, const char* key,
                     const Body& body) {
    Vec3 position = start.value();
    return !job.draft.on_table() ||
           put_on_cloth(job.draft.check, start, job.draft.scene.kinds[body.kind].radius,
                        job.path / key, position);
}

}  // namespace

double size_of(const RackSpec& rack) {
    const double rows = rows_of(rack);
    const double colors = rack.pattern == RackPattern::snooker ? 6 : 0;
    return is_diamond(rack.pattern) ? square((rows + 1) / 2) : rows * (rows + 1) / 2 + colors;
}

bool check_layout(const LayoutJob& job, const RackSpec& rack) {
    Checker& check = job.draft.check;
    const std::size_t problems_before = check.problem_count();
    check_line_up(job, rack.apex, "apex", rack.angle_deg, rack.gap);
    check.number(rack.jitter, Range::not_negative, job.path / "jitter");

    const std::uint64_t rows = rows_of(rack);
    if (rack.rows.value_or(rows) != rows) {
        check.fail(job.path / "rows", "this game's rack has " + std::to_string(rows) +
                                          " rows; a triangle or a diamond may have others");
    } else if (job.check_count(rows, "rows") && is_diamond(rack.pattern) && rows % 2 == 0) {
        check.fail(job.path / "rows", "a diamond has an odd number of rows: 5 make 1, 2, 3, 2, 1");
    }
    if (rack.pattern == RackPattern::snooker && !job.draft.on_table()) {
        job.draft.warn(job.path, "with no table there are no spots, so only the reds are racked");
    }
    return check.problem_count() == problems_before;
}

void add_layout(const LayoutJob& job, const RackSpec& rack, const Body& body) {
    if (!starts_on_cloth(job, rack.apex, "apex", body)) return;
    const Scene& scene = job.draft.scene;

    // Neighbours that both stray towards each other must not overlap.
    const double pitch = diameter_of(scene.kinds[body.kind]) + std::max(rack.gap, 2 * rack.jitter);
    std::vector<Vec3> places = rack_places(rack, apex_of(scene, rack, pitch), pitch);
    if (rack.jitter > 0) {
        Random random = job.random(RandomStream::places);
        for (Vec3& place : places) place += rack.jitter * random.in_ball(2);
    }

    if (!is_game(rack.pattern)) {
        for (const Vec3 place : places) job.add(body, place);
    } else if (rack.pattern == RackPattern::snooker) {
        for (const Vec3 place : places) add_game_ball(job, body, place, {"#d42a20"});
        if (scene.table) add_snooker_colors(job, body, *scene.table);
    } else {
        rack_by_rules(job, rack.pattern, places);
        for (std::size_t i = 0; i < places.size(); ++i) {
            add_game_ball(job, body, places[i], pool_ball_look(i + 1));
        }
    }
}

bool check_layout(const LayoutJob& job, const RowSpec& row) {
    Checker& check = job.draft.check;
    const std::size_t problems_before = check.problem_count();
    check_line_up(job, row.start, "start", row.angle_deg, row.gap);
    job.check_count(row.count, "count");
    if (!row.start && job.draft.on_table())
        check.fail(job.path / "start", "is required on a table");
    return check.problem_count() == problems_before;
}

void add_layout(const LayoutJob& job, const RowSpec& row, const Body& body) {
    if (!starts_on_cloth(job, row.start, "start", body)) return;
    const Vec3 start = row.start.value();
    const Vec3 along = direction_degrees(row.angle_deg);
    const BodyKind& kind = job.draft.scene.kinds[body.kind];
    const bool is_turned_alike = body.random_turn == RandomTurn::none;
    const double pitch =
        (is_turned_alike ? width_along(kind, body.orientation, along) : diameter_of(kind)) +
        row.gap;
    for (std::uint64_t i = 0; i < *row.count; ++i) job.add(body, start + i * pitch * along);
}

}  // namespace carom::assembly

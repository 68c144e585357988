#include "carom/io/query/shape_pair.hpp"

#include <array>

#include "carom/io/scenario/shape_schema.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/model/limits.hpp"
#include "carom/model/shape_faults.hpp"

namespace carom {

namespace {

/// A side as written, before the pair's dimensions are known.
struct WrittenSide {
    Shape shape;
    Mat3 map = identity;
    Screw motion;
    std::optional<Problem> leaves_plane;  ///< what is wrong with its matrix if the pair is 2D
    std::optional<Problem> moves;         ///< what is wrong if the pair has no duration
};

std::string beyond_limit() {
    return "beyond the limit of " + number_text(limits::largest_magnitude);
}

/// Notes each number that is so large that products of it would overflow.
void check_magnitudes(const Input& input) {
    const Json& json = input.json();
    if (const Json::Object* members = json.object()) {
        for (const JsonMember& member : *members) {
            if (!same_word(member.key, "file")) {
                check_magnitudes(input.member(member.key, member.value));
            }
        }
    } else if (const Json::Array* elements = json.array()) {
        for (std::size_t index = 0; index < elements->size(); ++index) {
            check_magnitudes(input.element(index, (*elements)[index]));
        }
    }
    const std::optional<double> typed = json.text() ? typed_number(*json.text()) : std::nullopt;
    const double number = json.number() ? *json.number() : typed.value_or(0);
    if (std::isfinite(number) && std::abs(number) > limits::largest_magnitude) {
        input.fail("this is " + beyond_limit());
    }
}

/// Sixteen numbers, as four rows or in one list.
std::optional<std::vector<double>> matrix_entries(const Input& input) {
    const Json::Array* rows = input.json().array();
    if (rows != nullptr && rows->size() == 16) return input.numbers(16, 16);
    if (rows == nullptr || rows->size() != 4) return input.expected("four rows of four numbers");
    std::vector<double> entries;
    for (std::size_t index = 0; index < 4; ++index) {
        const auto row = input.element(index, (*rows)[index]).numbers(4, 4);
        if (!row) return std::nullopt;
        entries.insert(entries.end(), row->begin(), row->end());
    }
    return entries;
}

void read_matrix(const Input& input, WrittenSide& side) {
    const auto entries = matrix_entries(input);
    if (!entries) return;
    const std::vector<double>& m = *entries;
    if (Vec3{m[12], m[13], m[14]} != Vec3{} || m[15] != 1) {
        input.fail("the last row must be 0, 0, 0, 1; a column-major matrix needs transposing");
    }
    side.map = {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}};
    side.motion.start.position = {m[3], m[7], m[11]};
    if (Vec3{m[8], m[9], m[11]} != Vec3{}) {
        side.leaves_plane = input.problem("this leaves the xy plane, but the pair is 2D");
    }
}

class PairReader {
public:
    explicit PairReader(Reading& reading) : reading_(reading) {}

    ShapePair read(const Json& record) {
        const Input input(record, reading_);
        const Members members(input,
                              {"id", "a", "b", "duration", "dimensions", "expect", "family"});
        if (record.object() == nullptr) reading_.finish();
        if (const auto id = members["id"]) static_cast<void>(id->text());
        if (const auto dimensions = members["dimensions"]) read_dimensions(*dimensions);
        const std::optional<Input> a = members.required("a");
        const std::optional<Input> b = members.required("b");
        const std::array sides{a ? read_side(*a) : WrittenSide{},
                               b ? read_side(*b) : WrittenSide{}};

        std::optional<double> duration;
        if (const auto written = members["duration"]) {
            check_magnitudes(*written);
            duration = written->not_negative();
        }
        for (const WrittenSide& side : sides) {
            if (side.moves && !members["duration"]) reading_.note(*side.moves);
            if (side.leaves_plane && dimensions_ == 2) reading_.note(*side.leaves_plane);
        }
        reading_.finish();
        return {prepare(sides[0], *a), prepare(sides[1], *b), duration};
    }

private:
    void read_dimensions(const Input& input) {
        const std::optional<double> count = input.number();
        if (count && (*count == 2 || *count == 3)) {
            written_for(static_cast<int>(*count), input.problem({}));
        } else if (count) {
            input.expected("2 or 3");
        }
    }

    /// The first value that suits only 2D or only 3D settles which the pair is.
    void written_for(int dimensions, Problem place) {
        if (dimensions == 0 || dimensions == dimensions_) return;
        if (dimensions_ == 0) {
            dimensions_ = dimensions;
            settled_by_ = place.path;
            return;
        }
        place.message = "this is written for " + std::to_string(dimensions) + "D, but " +
                        settled_by_ + " makes the pair " + std::to_string(dimensions_) + "D";
        reading_.note(std::move(place));
    }

    /// By `Input::vector` or `Input::scale`.
    Vec3 read_by_axis(const Input& input, std::optional<Vec3> (Input::*reader)() const) {
        reading_.dimensions = 0;
        const std::optional<Vec3> value = (input.*reader)();
        if (value) written_for(reading_.dimensions, input.problem({}));
        return value.value_or(Vec3{});
    }

    Shape read_side_shape(const Input& input) {
        reading_.shape_dimensions = {};
        std::optional<Shape> shape = read_shape(input);
        for (const int dimensions : {2, 3}) {
            if (const auto& place = reading_.shape_dimensions.at(dimensions - 2)) {
                written_for(dimensions, *place);
            }
        }
        if (shape) check_solid(*shape, input);
        return shape ? std::move(*shape) : Shape{};
    }

    void check_solid(const Shape& shape, const Input& input) {
        for (const Problem& fault : faults_of_solid(shape, input.path())) {
            Problem located = input.problem(fault.message);
            located.path = fault.path;
            reading_.note(std::move(located));
        }
    }

    void read_placement(const Members& members, WrittenSide& side) {
        Pose& pose = side.motion.start;
        if (const auto position = members["position"]) {
            pose.position = read_by_axis(*position, &Input::vector);
        }
        if (const auto scale = members["scale"]) {
            side.map = diagonal(read_by_axis(*scale, &Input::scale));
        }
        if (const auto orientation = members["orientation"]) {
            written_for(3, orientation->problem({}));
            pose.rotation = to_matrix(orientation->orientation().value_or(Quaternion{}));
        }
        if (const auto angle = members["angle_deg"]) {
            written_for(2, angle->problem({}));
            const Vec3 x = direction_degrees(angle->number().value_or(0));
            pose.rotation = {{x.x, -x.y, 0}, {x.y, x.x, 0}, unit_z};
        }
        if (const auto matrix = members["matrix"]) {
            for (const std::string key : {"position", "scale", "orientation", "angle_deg"}) {
                if (members[key]) matrix->fail("give either a matrix or " + key + ", not both");
            }
            read_matrix(*matrix, side);
        }
    }

    void read_motion(const Members& members, WrittenSide& side) {
        const std::optional<Input> velocity = members["velocity"];
        const std::optional<Input> spin = members["spin"];
        if (velocity) side.motion.velocity = read_by_axis(*velocity, &Input::vector);
        if (spin && spin->json().array() == nullptr) {
            side.motion.spin.z = spin->number().value_or(0);
            if (side.motion.spin.z != 0) written_for(2, spin->problem({}));
        } else if (const auto about = spin ? spin->numbers(3, 3) : std::nullopt) {
            side.motion.spin = {(*about)[0], (*about)[1], (*about)[2]};
            written_for(3, spin->problem({}));
        }
        if (side.motion.velocity != Vec3{} || side.motion.spin != Vec3{}) {
            side.moves = (side.motion.spin == Vec3{} ? velocity : spin)
                             ->problem("a pair that moves needs a duration");
        }
    }

    WrittenSide read_side(const Input& input) {
        const Members members(input, {"shape", "position", "orientation", "angle_deg", "scale",
                                      "matrix", "velocity", "spin"});
        WrittenSide side;
        if (input.json().object() == nullptr) return side;
        check_magnitudes(input);
        if (const auto shape = members.required("shape")) side.shape = read_side_shape(*shape);
        read_placement(members, side);
        read_motion(members, side);
        return side;
    }

    /// Scales multiply, so that numbers within the limit can still make a point beyond it.
    void check_points(const Shape& shape, const Mat3& map, const Input& input) const {
        const auto check = [&](std::span<const Vec3> points, const Mat3& by,
                               const std::string& what) {
            for (const Vec3& point : points) {
                if (largest_magnitude(by * point) <= limits::largest_magnitude) continue;
                throw InputError(input.problem(what + " is " + beyond_limit()));
            }
        };
        const auto within = [&](const shapes::Part& part) {
            const Mat3 own = to_matrix(part.rotation()) * diagonal(part.scale);
            check(std::array{part.position, own * unit_x, own * unit_y, own * unit_z}, map,
                  "the place or scale of a part");
            return map * own;
        };
        if (const auto* hull = std::get_if<shapes::Hull>(&shape)) {
            check(hull->points, map, "a point of this hull");
        } else if (const auto* solid = std::get_if<shapes::MeshSolid>(&shape)) {
            check(solid->mesh.points(), within(solid->placement()), "a point of this mesh");
        } else if (const auto* polygon = std::get_if<shapes::Polygon>(&shape)) {
            check(polygon->points, map, "a point of this polygon");
            if (dimensions_ != 2) throw InputError(input.problem("a polygon is only for 2D"));
        } else if (const auto* compound = std::get_if<shapes::Compound>(&shape)) {
            for (const shapes::Part& part : compound->parts) {
                check_points(part.shape, within(part), input);
            }
        }
    }

    ShapePair::Side prepare(const WrittenSide& side, const Input& input) {
        check_points(side.shape, side.map, input);
        Composite shape(side.shape, dimensions_ == 2 ? 2 : 3, side.map);
        const BoundingBox box = shape.bounding_box();
        const double size = largest_magnitude(box.max - box.min);
        if (size > 2 * limits::largest_magnitude) {
            throw InputError(input.problem("the size of this shape is " + beyond_limit()));
        }
        if (size > 0 && size < limits::smallest_size) {
            throw InputError(input.problem("the size of this shape is below the limit of " +
                                           number_text(limits::smallest_size)));
        }
        return {std::move(shape), side.motion};
    }

    Reading& reading_;
    int dimensions_ = 0;
    std::string settled_by_;
};

}  // namespace

Json id_of_pair(const Json& record) {
    if (const Json::Object* members = record.object()) {
        for (const auto& [key, value, position] : *members) {
            const bool is_number =
                value.large() || (value.number() && std::isfinite(*value.number()));
            if (same_word(key, "id") && (value.text() || is_number)) return value;
        }
    }
    return {};
}

ShapePair read_shape_pair(const Json& record, Reading& reading) {
    return PairReader(reading).read(record);
}

}  // namespace carom

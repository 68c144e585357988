#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "carom/geometry/mesh_shape.hpp"
#include "carom/io/json/json.hpp"
#include "carom/math/rotation.hpp"
#include "carom/model/problem.hpp"
#include "carom/model/vector_spec.hpp"

/// Forgiving readers of JSON values. One that cannot read its value notes a problem and returns
/// nothing, so that a single pass finds every problem.
namespace carom {

/// The reading of one input: its name, and what has been found so far.
struct Reading {
    std::string file;  ///< as messages name it; other files are looked for beside it
    std::vector<Problem> problems{};
    std::vector<std::string> files{};  ///< the other files that were read
    int dimensions = 0;                ///< the length of the last vector; 0 if it was polar
    std::string beside{};              ///< replaces `file` as the place to look for other files
    std::vector<std::string> warnings{};

    /// The first shape found that is written for 2D, and the first for 3D, each as the problem that
    /// it is in a scene of the other kind.
    std::array<std::optional<Problem>, 2> shape_dimensions{};

    bool wants_expect = false;  ///< otherwise a scenario's `expect` block is passed over

    std::vector<shapes::Mesh> meshes{};  ///< so far, so that each is read and mended once

    /// Where a file that the input names is. `find_file` also adds it to `files`.
    [[nodiscard]] std::string path_of(const std::string& path) const;
    [[nodiscard]] std::string find_file(const std::string& path);

    /// Throws InputError once there are too many problems to be of use.
    void note(Problem problem);

    /// Throws InputError if there are problems.
    void finish();
};

/// A value being read, with the way to it. It must not outlive its parent.
class Input {
public:
    Input(const Json& json, Reading& reading, std::string_view path = {})
        : json_(&json), reading_(&reading), key_(path) {}

    [[nodiscard]] const Json& json() const { return *json_; }
    [[nodiscard]] Reading& reading() const { return *reading_; }

    [[nodiscard]] Input member(std::string_view key, const Json& json) const;
    [[nodiscard]] Input element(std::size_t index, const Json& json) const;

    /// Another value in this one's place.
    [[nodiscard]] Input replaced_by(const Json& json) const;

    /// Such as "bodies[3].radius".
    [[nodiscard]] std::string path() const;

    [[nodiscard]] Problem problem(std::string message) const;

    /// Notes a problem with this value.
    std::nullopt_t fail(std::string message) const;

    /// Notes "expected <what>, not <this value>".
    std::nullopt_t expected(std::string_view what) const;

    /// A finite number, also in quotes or as a fraction in quotes.
    [[nodiscard]] std::optional<double> number() const;
    [[nodiscard]] std::optional<double> positive() const;
    [[nodiscard]] std::optional<double> not_negative() const;

    /// A whole number from 0 to `most`; 5.0 and "5" serve.
    [[nodiscard]] std::optional<std::uint64_t> whole(std::uint64_t most) const;

    [[nodiscard]] std::optional<bool> flag() const;

    /// Text, or a number as text: 1 and "1" are the same.
    [[nodiscard]] std::optional<std::string> text() const;

    /// The index of the keyword that the value spells.
    [[nodiscard]] std::optional<std::size_t> keyword(std::span<const std::string_view> words) const;

    /// A list of `least` to `most` numbers.
    [[nodiscard]] std::optional<std::vector<double>> numbers(std::size_t least,
                                                             std::size_t most) const;

    /// Two or three numbers, or the polar form. Sets the reading's `dimensions`.
    [[nodiscard]] std::optional<Vec3> vector() const;
    [[nodiscard]] std::optional<VectorSpec> vector_as_written() const;

    /// One number for all axes, or a vector; a missing third is 1.
    [[nodiscard]] std::optional<Vec3> scale() const;

    /// [w, x, y, z], which need not be of unit length, or {"axis": [...], "angle_deg": a}.
    [[nodiscard]] std::optional<Quaternion> orientation() const;

private:
    const Json* json_;
    Reading* reading_;
    const Input* parent_ = nullptr;
    std::string_view key_;
    std::optional<std::size_t> index_;
};

/// `path` followed by a key or an id: `.radius`, or `["a.b"]` where it needs quotes.
[[nodiscard]] std::string path_to(std::string path, std::string_view key);

[[nodiscard]] std::string duplicate_key_message(const JsonMember& earlier, const JsonMember& later);

/// The members of an object, by their documented names however they were spelled. It notes a value
/// that is not an object, an unknown key (with the nearest known one) and a key given twice.
class Members {
public:
    Members(const Input& object, std::span<const std::string_view> known);
    Members(const Input& object, std::initializer_list<std::string_view> known)
        : Members(object, std::span(known.begin(), known.size())) {}

    /// Absent if the member is left out or null.
    [[nodiscard]] std::optional<Input> operator[](std::string_view key) const;

    /// The same, but notes a problem if it is absent.
    [[nodiscard]] std::optional<Input> required(std::string_view key) const;

    /// Those that are present and not null, in the order of the known keys.
    [[nodiscard]] auto begin() const { return found_.begin(); }
    [[nodiscard]] auto end() const { return found_.end(); }

    struct Found {
        std::size_t index;  ///< into the known keys
        std::string_view key;
        const Json* value;
    };

private:
    const Input* object_;
    std::vector<Found> found_;
};

}  // namespace carom

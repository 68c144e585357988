#include "carom/io/output/columns.hpp"

#include <algorithm>

namespace carom {
namespace {

using ColumnNames = std::vector<std::string>;

/// One quantity of a table: the names of its columns in 2D and in 3D, and how to read it.
template <class Row>
struct Quantity {
    std::string_view names_2d;  ///< separated by commas
    std::string_view names_3d;
    void (*read)(const Row& row, Numbers& numbers);
};

template <auto member>
constexpr auto read_member = [](const auto& row, Numbers& numbers) { numbers.add(row.*member); };

struct BodyRow {
    const BodyState& state;
    const Scene& scene;
    BodyIndex body;
};

struct FieldEntry {
    std::string_view name;
    std::string_view xyz_property;
    Quantity<BodyRow> quantity;
};

template <Vec3 BodyState::*member>
void read_state(const BodyRow& row, Numbers& numbers) {
    numbers.add(row.state.*member);
}

void read_spin(const BodyRow& row, Numbers& numbers) {
    numbers.dimensions() == 2 ? numbers.add(row.state.spin.z) : numbers.add(row.state.spin);
}

void read_orientation(const BodyRow& row, Numbers& numbers) {
    const Quaternion& turn = row.state.orientation;
    if (numbers.dimensions() == 2) return numbers.add(angle_about_z(turn));
    for (const double part : {turn.w, turn.x, turn.y, turn.z}) numbers.add(part);
}

void read_unwrapped(const BodyRow& row, Numbers& numbers) {
    numbers.add(row.state.position + product_by_axis(row.state.wraps, row.scene.space.period));
}

template <double BodyKind::*member>
void read_kind(const BodyRow& row, Numbers& numbers) {
    numbers.add(row.scene.kind_of(row.body).*member);
}

void read_no_number(const BodyRow& /*row*/, Numbers& /*numbers*/) {}

constexpr auto field_entries = std::to_array<FieldEntry>({
    {"position", "pos:R:3", {"x,y", "x,y,z", read_state<&BodyState::position>}},
    {"velocity", "velo:R:3", {"vx,vy", "vx,vy,vz", read_state<&BodyState::velocity>}},
    {"spin", "omega:R:3", {"omega", "wx,wy,wz", read_spin}},
    {"orientation", "orientation:R:4", {"angle", "qw,qx,qy,qz", read_orientation}},
    {"unwrapped", "unwrapped:R:3", {"xu,yu", "xu,yu,zu", read_unwrapped}},
    {"radius", "radius:R:1", {"radius", "radius", read_kind<&BodyKind::radius>}},
    {"mass", "mass:R:1", {"mass", "mass", read_kind<&BodyKind::mass>}},
    {"state", "state:S:1", {"state", "state", read_no_number}},
});

constexpr auto collision_quantities = std::to_array<Quantity<Collision>>({
    {"x,y", "x,y,z", read_member<&Collision::point>},
    {"nx,ny", "nx,ny,nz", read_member<&Collision::normal>},
    {"approach_speed", "approach_speed", read_member<&Collision::approach_speed>},
    {"impulse", "impulse", read_member<&Collision::impulse>},
});

constexpr auto totals_quantities = std::to_array<Quantity<Totals>>({
    {"kinetic", "kinetic", read_member<&Totals::kinetic>},
    {"potential", "potential", read_member<&Totals::potential>},
    {"energy", "energy", [](const Totals& sum, Numbers& numbers) { numbers.add(sum.energy()); }},
    {"px,py", "px,py,pz", read_member<&Totals::momentum>},
});

constexpr auto contact_force_quantities = std::to_array<Quantity<ContactForce>>({
    {"x,y", "x,y,z", read_member<&ContactForce::point>},
    {"nx,ny", "nx,ny,nz", read_member<&ContactForce::normal>},
    {"fx,fy", "fx,fy,fz", read_member<&ContactForce::force>},
});

constexpr auto load_quantities = std::to_array<Quantity<Load>>({
    {"fx,fy", "fx,fy,fz", read_member<&Load::force>},
});

constexpr auto names_of_fields = [] {
    std::array<std::string_view, field_entries.size()> names;
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = field_entries[i].name;
    return names;
}();

const FieldEntry& entry_of(Field field) {
    return field_entries.at(static_cast<std::size_t>(field));
}

template <class Row>
void append_names(const Quantity<Row>& quantity, int dimensions, ColumnNames& names) {
    std::string_view rest = dimensions == 2 ? quantity.names_2d : quantity.names_3d;
    while (!rest.empty()) {
        const std::string& name = names.emplace_back(rest.substr(0, rest.find(',')));
        rest.remove_prefix(std::min(rest.size(), name.size() + 1));
    }
}

template <class Quantities>
ColumnNames names_after(ColumnNames names, const Quantities& quantities, int dimensions) {
    for (const auto& quantity : quantities) append_names(quantity, dimensions, names);
    return names;
}

template <class Quantities, class Row>
Numbers read_all(const Quantities& quantities, const Row& row, int dimensions) {
    Numbers numbers(dimensions);
    for (const Quantity<Row>& quantity : quantities) quantity.read(row, numbers);
    return numbers;
}

}  // namespace

constinit const std::span<const std::string_view> field_names = names_of_fields;

std::string_view xyz_property_of(Field field) { return entry_of(field).xyz_property; }

std::vector<Field> default_fields(const Scene& scene) {
    const bool all_balls = std::ranges::all_of(scene.kinds, &BodyKind::is_ball);
    std::vector fields{Field::position, Field::velocity};
    if (scene.table || !all_balls) fields.push_back(Field::spin);
    if (!all_balls) fields.push_back(Field::orientation);
    return fields;
}

std::vector<std::string> columns_of(std::span<const Field> fields, int dimensions) {
    ColumnNames names;
    for (const Field field : fields) append_names(entry_of(field).quantity, dimensions, names);
    return names;
}

Numbers numbers_of(Field field, const Scene& scene, BodyIndex body, const BodyState& state) {
    Numbers numbers(scene.dimensions());
    entry_of(field).quantity.read({state, scene, body}, numbers);
    return numbers;
}

std::vector<std::string> contact_columns(int dimensions) {
    return names_after({}, collision_quantities, dimensions);
}

std::vector<std::string> collision_columns(int dimensions) {
    return names_after({"t", "impact", "kind", "a", "b"}, collision_quantities, dimensions);
}

Numbers numbers_of(const Collision& collision, int dimensions) {
    return read_all(collision_quantities, collision, dimensions);
}

std::vector<std::string> totals_columns(int dimensions) {
    ColumnNames names = names_after({"t"}, totals_quantities, dimensions);
    names.emplace_back("collisions");
    return names;
}

Numbers numbers_of(const Totals& totals, int dimensions) {
    return read_all(totals_quantities, totals, dimensions);
}

std::vector<std::string> contact_force_columns(int dimensions) {
    return names_after({"t", "a", "b"}, contact_force_quantities, dimensions);
}

Numbers numbers_of(const ContactForce& contact, int dimensions) {
    return read_all(contact_force_quantities, contact, dimensions);
}

std::vector<std::string> load_columns(int dimensions) {
    return names_after({"t", "id"}, load_quantities, dimensions);
}

Numbers numbers_of(const Load& load, int dimensions) {
    return read_all(load_quantities, load, dimensions);
}

const std::vector<std::string>& known_columns() {
    static const ColumnNames known = [] {
        ColumnNames names;
        for (const auto table :
             {collision_columns, totals_columns, contact_force_columns, load_columns}) {
            for (std::string& name : table(3)) names.push_back(std::move(name));
        }
        for (const FieldEntry& field : field_entries) {
            for (const int dimensions : {2, 3}) append_names(field.quantity, dimensions, names);
        }
        return names;
    }();
    return known;
}

}  // namespace carom

"""Compounds, polygons and meshes: their files, their mass, their refusals and their limits."""
import json
import os
import struct
import subprocess

import pytest

# An L of three unit squares, one deep. It starts at a corner that does not see all the others.
OUTLINE = [[2, 0], [2, 1], [1, 1], [1, 2], [0, 2], [0, 0]]
POINTS = [[x, y, z] for z in (0, 1) for x, y in OUTLINE]
SIDES = [[k, (k + 1) % 6, (k + 1) % 6 + 6, k + 6] for k in range(6)]
TRIANGLES = ([[5, k + 1, k] for k in range(4)] + [[11, k + 6, k + 7] for k in range(4)]
             + [[a, b, c] for a, b, c, _ in SIDES] + [[a, c, d] for a, _, c, d in SIDES])
MESH = {"type": "mesh", "points": POINTS, "triangles": TRIANGLES}
POLYGON = {"type": "polygon", "points": OUTLINE}
COMPOUND = {"type": "compound", "parts": [
    {"shape": {"type": "box", "size": [2, 1, 1]}, "position": [1, 0.5, 0.5]},
    {"shape": {"type": "box", "size": [1, 1, 1]}, "position": [0.5, 1.5, 0.5], "angle_deg": 90}]}
MOMENT = 11 / 6  # about z through the centre of mass at (5/6, 5/6), for a density of 1


def obj_text():
    """As Blender writes it, but with the ends counted backwards."""
    lines = ["# Blender", "mtllib l.mtl", "o L"] + ["v {} {} {}".format(*p) for p in POINTS]
    lines += ["vt 0 0", "vn 0 0 1", "s off", "g sides", "usemtl steel"]
    lines += ["f " + " ".join(f"{k + 1}/1/1" for k in side) for side in SIDES]
    lines += ["g ends", "f -12 -11 -10 -9 -8 -7", "f -6//1 -5//1 -4//1 -3//1 -2//1 -1//1", "l 1 9"]
    return "\r\n".join(lines)


def mixed_triangles():
    """Every third is wound the wrong way, and one has no area."""
    turned = [t[::-1] if k % 3 == 0 else t for k, t in enumerate(TRIANGLES)]
    return [[POINTS[k] for k in t] for t in turned] + [[[0, 0, 0], [1, 0, 0], [2, 0, 0]]]


def text_stl():
    facets = ("facet normal nan nan nan\n outer loop\n"
              + "".join("  vertex {:e} {:e} {:e}\n".format(*p) for p in corners)
              + " endloop\nendfacet\n" for corners in mixed_triangles())
    return "solid L\n" + "".join(facets) + "endsolid L\n"


def binary_stl():
    facets = [struct.pack("<12x9f2x", *sum(corners, [])) for corners in mixed_triangles()]
    return b"solid L".ljust(80) + struct.pack("<I", len(facets)) + b"".join(facets)


def alone(shape, **keys):
    flat = shape["type"] == "polygon"
    body = {"id": "L", "shape": shape, "position": [0, 0] if flat else [0, 0, 0],
            "spin": 1 if flat else [0, 0, 1], **keys}
    return {"simulation": {"duration": 0.01}, "bodies": [body]}


def mass_and_moment(carom, scenario, *options):
    summary, bodies = carom.simulate(scenario, *options)
    return pytest.approx([bodies["L"]["mass"], 2 * summary["energy"]["initial"]], rel=1e-13)


def refusal(carom, scenario):
    return carom("validate", carom.write(scenario), status=2).stderr


@pytest.mark.parametrize("shape", [MESH, POLYGON, COMPOUND], ids=lambda shape: shape["type"])
def test_a_bracket_weighs_what_it_should_and_so_does_its_final_state(carom, shape):
    assert mass_and_moment(carom, alone(shape, density=2)) == [6, 2 * MOMENT]
    assert mass_and_moment(carom, alone(shape, mass=3, scale=-2)) == [3, 4 * MOMENT]
    again = carom.write((carom.folder / "final.json").read_bytes(), "again.json")
    assert mass_and_moment(carom, again) == [3, 4 * MOMENT]


@pytest.mark.parametrize("export", [obj_text, text_stl, binary_stl])
def test_each_kind_of_file_gives_the_same_solid(carom, export):
    carom.write(export(), "part")
    assert mass_and_moment(carom, alone({"type": "mesh", "file": "part"}, density=1)) == [3, MOMENT]


def test_a_mesh_is_placed_in_its_body_as_a_wall_is_in_the_world(carom):
    keys = {"scale": [-1, 2, 3], "orientation": {"axis": [1, 0, 0], "angle_deg": 90},
            "position": [0, 0, 1]}
    ball = {"position": [-1.5, -1, 9], "velocity": [0, 0, -1], "id": "ball"}
    shape = {**MESH, **keys}
    for scenario in ({"walls": [shape], "bodies": [ball]},
                     {"bodies": [ball, {"shape": shape, "position": [0, 0, 0], "static": True}]}):
        _, bodies = carom.simulate(scenario)  # the long arm's top is at z = 3
        assert bodies["ball"]["position"] == pytest.approx([-1.5, -1, 8])
    assert mass_and_moment(carom, alone(MESH, density=1), "--set", "bodies.L.shape.scale=2") == [
        8 * 3, 32 * MOMENT]


def test_a_mesh_that_changes_between_two_questions_is_read_again(carom):
    question = json.dumps({"a": {"shape": {"type": "mesh", "file": "part.obj"}},
                           "b": {"shape": {"type": "point"}, "position": [9, 0.5, 0.5]}})
    with subprocess.Popen([carom.binary, "query"], cwd=carom.folder, text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as query:
        for length, written in [(2, 1000), (2, 1000), (3, 2000), (4, None), (5, None)]:
            path = carom.write(obj_text().replace("v 2 ", f"v {length} "), "part.obj")
            if written:
                os.utime(path, (written, written))
            print(question, file=query.stdin, flush=True)
            assert json.loads(query.stdout.readline())["distance"] == pytest.approx(9 - length)


def test_a_mesh_can_come_through_a_pipe(carom):
    path = carom.write(alone({"type": "mesh", "file": "-"}))
    assert "ok" in carom("validate", path, stdin=text_stl()).stdout


def test_a_part_without_a_density_takes_the_body_s_and_a_mass_scales_them_all(carom):
    loaded = ["--set", "bodies.L.shape.parts[1].density=4"]

    def moment(long, short):
        return long * 5 / 12 + short / 6 + long * short / (long + short) * 1.25

    assert mass_and_moment(carom, alone(COMPOUND), *loaded) == [6, moment(2, 4)]
    assert mass_and_moment(carom, alone(COMPOUND, density=3), *loaded) == [10, moment(6, 4)]
    assert mass_and_moment(carom, alone(COMPOUND, mass=12), *loaded) == [12, moment(4, 8)]


@pytest.mark.parametrize("shape, message", [
    ({**MESH, "triangles": TRIANGLES[1:]}, "shape: the mesh is not closed: it has a hole"),
    ({**MESH, "triangles": [[0, 1, 12]]}, "triangles[0] names point 12"),
    ({**MESH, "triangles": [[0, 1, 1]]}, "no triangle of the mesh has any area"),
    ({**MESH, "scale": [1, 0, 1]}, "bodies[0].shape.scale"),
    ({"type": "mesh"}, "a mesh needs a file, or points and triangles"),
    ({"type": "polygon", "points": [[0, 0], [2, 2], [2, 0], [0, 2]]}, "touches itself at [1, 1]"),
    ({"type": "polygon", "points": [[0, 0], [1, 0], [0, 0]]}, "at least three different points"),
    ({"type": "compound", "parts": []}, "shape.parts: needs at least one part"),
    ({"type": "compound", "parts": [{"shape": POLYGON}]}, "2D"),
    ({"type": "compound", "parts": [{"shape": MESH, "density": -1}]}, "parts[0].density"),
    ({"type": "compound", "parts": [{"shape": MESH, "scale": 0}]}, "parts[0].scale")])
def test_what_is_no_solid_is_refused_with_the_place(carom, shape, message):
    assert message in refusal(carom, alone(shape))


def test_an_open_mesh_serves_as_a_wall_and_a_body_is_told_where_it_is_open(carom):
    carom.write("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 4\nf 1 3 4\nf 2 3 4\n", "tent.obj")
    tent = {"type": "mesh", "file": "tent.obj"}
    assert "tent.obj: the mesh is not closed: it has a hole at the edge from [0, 0, 0] to " \
        "[1, 0, 0]" in refusal(carom, alone(tent))
    carom("validate", carom.write({"walls": [tent], "bodies": [{"position": [0, 0, 3]}]}))


def test_a_ball_in_the_corner_of_a_bracket_is_clear_of_it_and_hits_its_inside(carom):
    def question(shape):
        more = [] if shape is POLYGON else [0.5]
        return json.dumps({"duration": 1, "a": {"shape": shape}, "b": {
            "shape": {"type": "sphere", "radius": 0.25}, "position": [1.5, 1.75] + more,
            "velocity": [0, -1] + [0] * len(more)}})

    done = carom("query", stdin="\n".join(map(question, [MESH, POLYGON, COMPOUND])))
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(answers) == 3
    for answer in answers:
        found = [answer["distance"], answer["time_of_impact"], *answer["normal"][:2],
                 *answer["impact_point"][:2], *answer["impact_normal"][:2]]
        assert found == pytest.approx([0.25, 0.5, 1, 0, 1.5, 1, 0, 1], abs=1e-9)


def test_a_bad_triangle_far_down_a_list_is_placed(carom):
    text = json.dumps(alone({**MESH, "triangles": TRIANGLES * 20 + [[0, 1, 2.5]]}))
    errors = refusal(carom, text.replace("[0, 1, 2.5]", "\n[0, 1, 2.5]"))
    assert "scenario.json:2:1: bodies[0].shape.triangles[400][2]" in errors


@pytest.mark.long
def test_a_final_state_with_more_numbers_than_the_limit_on_values_loads_again(carom):
    cells = 300
    points = [f"v {x} {y} 0\n" for x in range(cells + 1) for y in range(cells + 1)]
    corners = (x * (cells + 1) + y + 1 for x in range(cells) for y in range(cells))
    faces = [f"f {k} {k + cells + 1} {k + cells + 2} {k + 1}\n" for k in corners]
    carom.write("".join(points + faces), "floor.obj")
    carom("run", carom.write({"walls": [{"type": "mesh", "file": "floor.obj"}],
                              "bodies": [{"position": [5, 5, 2]}]}),
          "--duration", 0, "--final", "final.json")
    [wall] = json.loads((carom.folder / "final.json").read_text(encoding="utf-8"))["walls"]
    assert len(wall["triangles"]) == 2 * cells ** 2
    assert 4 * (len(wall["points"]) + len(wall["triangles"])) > 1_000_000
    carom("validate", "final.json")


@pytest.mark.parametrize("triangles, message", [
    (5_000_001, "more triangles than the limit of 5000000"), (43_000_000, "limit of 2048 MiB")])
def test_a_mesh_past_a_limit_is_refused(carom, triangles, message):
    path = carom.write(bytes(80) + struct.pack("<I", triangles), "sparse.stl")
    try:
        os.truncate(path, 84 + 50 * triangles)
    except OSError:
        pytest.skip("file sizes are limited here")
    assert message in refusal(carom, alone({"type": "mesh", "file": "sparse.stl"}))
    path.unlink()

"""`carom query`: pairs in, one line out for each."""
import itertools
import json
import math
import select
import shutil
import struct
import subprocess

import pytest

BALL = {"type": "sphere", "radius": 0.5}
CUBE = {"type": "box", "size": [1, 1, 1]}


def pair(name="p", a=None, b=None, **keys):
    return {"id": name, "a": {"shape": CUBE, **(a or {})},
            "b": {"shape": BALL, "position": [3, 0, 0], **(b or {})}, **keys}


def lines(*pairs):
    return "".join(json.dumps(each) + "\n" for each in pairs)


def ask(carom, text, *options, status=0):
    done = carom("query", *options, stdin=text, status=status)
    return [json.loads(line) for line in done.stdout.splitlines()]


def gallery_text(carom):
    return "".join(path.read_text() for path in sorted(carom.gallery.glob("pairs/*.jsonl")))


def test_gallery_pairs_have_their_closed_form_answers(carom):
    pairs = [json.loads(line) for line in gallery_text(carom).splitlines()]
    answers = ask(carom, gallery_text(carom))
    assert len(answers) == len(pairs) > 10
    for question, answer in zip(pairs, answers):
        assert answer["id"] == question["id"] and answer["converged"]
        assert answer["intersects"] == (answer["distance"] <= 0)
        for key, value in question["expect"].items():
            assert answer[key] == pytest.approx(value, abs=1e-10), question["id"]


def test_the_manual_s_example_is_what_is_printed(carom):
    blocks = (carom.root / "docs" / "shapes.md").read_text(encoding="utf-8").split("```json\n")
    question, answer = (block.split("```")[0] for block in blocks[1:3])
    assert ask(carom, question) == [json.loads(answer)]


def test_a_matrix_is_scale_then_rotation_then_position(carom):
    cone = {"type": "cone", "radius": 1, "length": 2}
    parts = {"shape": cone, "scale": [1, 2, -3], "position": [-4, 0, 1],
             "orientation": {"axis": [0, 1, 0], "angle_deg": 90}}
    matrix = [[0, 0, -3, -4], [0, 2, 0, 0], [-1, 0, 0, 1], [0, 0, 0, 1]]
    answers = ask(carom, lines(pair(a=parts), pair(a={"shape": cone, "matrix": matrix}),
                               pair(a={"shape": cone, "matrix": sum(matrix, [])})))
    assert [each["distance"] for each in answers] == pytest.approx([3.5] * 3)


def test_a_pair_with_two_numbers_to_a_vector_is_2d(carom):
    square = {"shape": {"type": "box", "size": [2, 2]}, "angle_deg": 45, "spin": 1}
    answer, = ask(carom, lines(pair(a=square, b={"position": [1.5, 0]}, duration=1)))
    assert answer["distance"] == pytest.approx(1 - math.sqrt(2))
    assert answer["normal"] == pytest.approx([1, 0])
    assert answer["time_of_impact"] == 0


def test_a_miss_has_a_null_time_of_impact(carom):
    hit, miss, still = ask(carom, lines(pair(b={"velocity": [-4, 0, 0]}, duration=1),
                                        pair(b={"velocity": [-1, 0, 0]}, duration=1), pair()))
    assert (hit["time_of_impact"], hit["impact_point"]) == (0.5, pytest.approx([0.5, 0, 0]))
    assert miss["time_of_impact"] is None
    assert "time_of_impact" not in still


def test_a_trace_shows_each_iteration_and_changes_nothing(carom):
    plain = ask(carom, gallery_text(carom))
    traced = ask(carom, gallery_text(carom), "--trace")
    traces = [answer.pop("trace") for answer in traced]
    assert traced == plain
    assert [len(trace) for trace in traces] == [answer["iterations"] for answer in plain]
    steps = sum(traces, [])
    assert {step["phase"] for step in steps} == {"gjk", "epa"}
    assert {len(step["simplex"]) for step in steps} == {1, 2, 3, 4}


THREE = [pair("x"), pair(7, b={"position": [0, 2, 0]}), pair('],"{/*')]


@pytest.mark.parametrize("text", [
    json.dumps(THREE), json.dumps(THREE, indent=2), json.dumps(THREE, indent=0),
    "".join(json.dumps(each, indent=2) + "\n" for each in THREE),
    "[\n" + lines(*THREE).replace("\n", ",\n") + "]",
    "\ufeff// pairs\n\n" + lines(*THREE).replace("\n", " /* a\nnote */\r\n\r\n"),
    lines(*THREE).replace("\n", "\r").rstrip(),
], ids=["array", "indented", "unindented", "pretty", "trailing comma", "comments", "CR"])
def test_any_layout_reads_like_json_lines(carom, text):
    assert ask(carom, text) == ask(carom, lines(*THREE))


@pytest.mark.parametrize("bad, message", [
    ("not json", "not"),
    ('{"id": "cut", "a": {"shape": {"type": "bo', ""),
    ('{"id": "cut", "a": {', "ends"),
    ("[1, 2]", "object"),
    ("[" * 1000, "deeper"),
    (json.dumps(pair()) + " x", "after"),
    ({"a": {"shape": BALL}}, "b"),
    (pair(a={"shape": {"type": "sphear", "radius": 1}}), "sphere"),
    (pair(a={"shape": {"type": "sphere", "radius": -1}}), "a.shape.radius"),
    (pair(a={"shape": {"type": "hull", "file": "absent.stl"}}), "absent.stl"),
    (pair(b={"positoin": [1, 2, 3]}), "position"),
    (pair(b={"position": [1, 2]}), "b.position: this is written for 2D"),
    (pair(b={"position": [1e31, 0, 0]}), "limit"),
    (pair(a={"scale": 1e-40}), "limit"),
    (pair(b={"position": [math.nan, 0, 0]}), "finite"),
    (pair(b={"orientation": [0, 0, 0, 0]}), "b.orientation"),
    (pair(b={"velocity": [1, 0, 0]}), "duration"),
    (pair(duration=-1), "duration"),
    (pair(b={"matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}), "not both"),
    (pair(a={"matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1]}), "column-major"),
], ids=lambda value: str(value)[:20])
def test_a_bad_line_costs_only_itself(carom, bad, message):
    bad = bad if isinstance(bad, str) else json.dumps(bad)
    done = carom("query", stdin=f"{bad}\n{lines(pair())}\n{bad}\n{lines(pair())}", status=2)
    first, good, second, last = map(json.loads, done.stdout.splitlines())
    assert (first["line"], second["line"]) == (1, 4)
    assert message in first["error"] and "<stdin>:4" in done.stderr
    assert good == last and good["distance"] == 2


def test_an_array_goes_on_after_a_bad_element_and_must_be_closed(carom):
    answers = ask(carom, json.dumps([pair(), 5, pair()], indent=1)[:-1], status=2)
    assert ["error" in answer for answer in answers] == [False, True, False, True]


def test_empty_input_gets_a_warning(carom):
    done = carom("query", stdin="\n")
    assert done.stdout == "" and "no pairs" in done.stderr


def test_each_line_is_answered_before_the_next_is_sent(carom):
    with subprocess.Popen([carom.binary, "query"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL, bufsize=0) as process:
        for line, key in [(lines(pair()), "distance"), ('{"id": 1\n', "error")] * 2:
            process.stdin.write(line.encode())
            assert select.select([process.stdout], [], [], 60)[0]
            assert key in json.loads(process.stdout.readline())
    assert process.returncode == 2


TRIANGLES = list(itertools.combinations([(0, 0, 0), (1.5, 0, 0), (0, 1.5, 0), (0, 0, 1.5)], 3))
TEXT_STL = "solid vertex 9\n" + "".join(
    " facet normal 0 0 9\n  outer loop\n"
    + "".join("   vertex %e %e %e\n" % corner for corner in triangle) + "  endloop\n endfacet\n"
    for triangle in TRIANGLES) + "endsolid vertex 9\n"
BINARY_STL = b"solid, but binary".ljust(80) + struct.pack("<I", 4) + b"".join(
    struct.pack("<12fH", 0, 0, 9, *sum(triangle, ()), 0) for triangle in TRIANGLES)
OBJ = ("# v 9 9 9\no thing\nv 0 0 0\nv 1.5 0 0 1 0 0\nv\t0 +1.5 \\\n0\nv 0 0 1.5 # top\n"
       "vn 9 9 9\nf 1 2 3\n")


def ask_about_mesh(carom, content, status=0):
    carom.write(content, "folder/mesh")
    question = pair(a={"shape": {"type": "hull", "file": "mesh"}}, b={"position": [2, 2, 2]})
    return ask(carom, "", carom.write(question, "folder/pairs.jsonl"), status=status)[0]


@pytest.mark.parametrize("content", [
    TEXT_STL, TEXT_STL.upper().replace("\n", "\r\n"), TEXT_STL.replace("\n", " "),
    TEXT_STL.replace(".", ","), TEXT_STL.encode("utf-16"), TEXT_STL.encode("utf-16-le"), BINARY_STL,
    bytes(80) + BINARY_STL[80:] + b"\n", OBJ, "\ufeff" + OBJ.replace("\n", "\r"),
], ids=itertools.count())
def test_a_hull_is_read_from_a_mesh_beside_the_pairs(carom, content):
    assert ask_about_mesh(carom, content)["distance"] == pytest.approx(1.5 * math.sqrt(3) - 0.5)


@pytest.mark.parametrize("content, message", [
    (BINARY_STL[:-20], "promises 4 triangles but holds 3"),
    (BINARY_STL[:96] + struct.pack("<f", math.inf) + BINARY_STL[100:], "triangle 1"),
    (TEXT_STL[:TEXT_STL.rindex(" facet")], "cut off"),
    ("v 0 0 0\nv 1 2\n", "mesh:2"),
    ("v 0 0 nan\n", "finite"),
    ("v 0 0 1e200\n", "limit"),
    ("ply\n", "STL or an OBJ"),
    ("", "no vertices"),
], ids=itertools.count())
def test_a_broken_mesh_is_refused_with_its_cause(carom, content, message):
    assert message in ask_about_mesh(carom, content, status=2)["error"]


def test_a_drawing_is_thinned_with_a_note(carom):
    done = carom("query", "--scad", "out.scad", stdin=lines(*[pair()] * 103))
    assert len(done.stdout.splitlines()) == 103 and "first 100 of 103" in done.stderr
    assert (carom.folder / "out.scad").read_text().count("\ncell(") == 100


@pytest.mark.parametrize("target", ["pairs.jsonl", "mesh.obj", "-"])
def test_a_drawing_overwrites_no_input(carom, target):
    question = lines(pair(a={"shape": {"type": "hull", "file": "mesh.obj"}}))
    files = [carom.write(question, "pairs.jsonl"), carom.write(OBJ, "mesh.obj")]
    carom("query", "pairs.jsonl", "--scad", target, status=2)
    assert [path.read_text() for path in files] == [question, OBJ]


def compile_scad(carom, text, moment=0):
    """The drawing as OpenSCAD evaluates it at `$t`."""
    assert shutil.which("openscad")
    carom("query", "--scad", "out.scad", stdin=text)
    done = subprocess.run(["openscad", "--hardwarnings", "-D", f"$t={moment}", "-o", "out.csg",
                           "out.scad"], cwd=carom.folder, capture_output=True, text=True)
    assert done.returncode == 0 and "WARNING" not in done.stderr, done.stderr
    return (carom.folder / "out.csg").read_text(encoding="utf-8")


RED, GREEN, YELLOW = "color([1, 0, 0, 0.5])", "color([0, 0.501961, 0, 0.5])", "color([1, 1, 0, 1])"


@pytest.mark.external
def test_openscad_compiles_the_gallery_and_keeps_ids_as_text(carom):
    name = '"); cube(999); // \\ é'
    tree = compile_scad(carom, gallery_text(carom) + lines(pair(name), pair("two\nlines")))
    assert RED in tree and GREEN in tree and YELLOW in tree
    assert f'text = "{name}"' in tree and "cube(size" not in tree


@pytest.mark.external
@pytest.mark.parametrize("moment, colour", [(0, GREEN), (0.5, RED), (1, GREEN)])
def test_a_moving_pair_is_red_while_it_meets(carom, moment, colour):
    tree = compile_scad(carom, lines(pair(b={"velocity": [-6, 0, 0]}, duration=1)), moment)
    assert [each for each in (RED, GREEN) if each in tree] == [colour]


def test_a_concave_mesh_is_warned_of_once_with_the_ratio(carom):
    # A tetrahedron with one face pushed in, three quarters of the way to the opposite corner.
    carom.write("v 0 0 0\nv 4 0 0\nv 0 4 0\nv 0 0 4\nv .25 .25 .5\n"
                "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 5\nf 3 4 5\nf 4 2 5\n", "dented.obj")
    shape = {"type": "hull", "file": "dented.obj"}
    asked = carom("query", stdin=lines(*[pair(a={"shape": shape})] * 2))
    ran = carom("run", carom.write({"bodies": [{"position": [x, 0, 0], "shape": shape}
                                               for x in (0, 9)]}), "--duration", 0)
    for done in asked, ran:
        [warning] = done.stderr.splitlines()
        assert "dented.obj: the mesh is concave" in warning and "4 times its volume" in warning

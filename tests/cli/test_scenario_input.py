"""Scenarios as people write them, and the messages for those that are wrong."""
import copy
import json
import os
import resource

import pytest

CLEAN = {
    "name": "45° 撞球",
    "simulation": {"duration": 2, "timestep": 0.25, "max_iterations": 5, "impact": "sequential"},
    "walls": [{"type": "circle", "center": [0, 0], "radius": 9}],
    "bodies": [{"id": "шар", "position": [-1, 0], "velocity": [2, 0], "radius": 0.25},
               {"id": "1", "position": [1, 0.1], "color": "red"}],
}
TEXT = json.dumps(CLEAN, indent=2, ensure_ascii=False)


def final_of(carom, content):
    return carom("run", carom.write(content), "--final", "-").stdout


def problems(carom, content, *options):
    carom.write(content, "s.json")
    done = carom("validate", "s.json", *options, status=2)
    assert done.stdout == ""
    return done.stderr


def ball(**keys):
    return {"bodies": [{"position": [0, 0], **keys}]}


@pytest.mark.parametrize("encoding, mark", [
    ("utf-8", "\ufeff"), ("utf-16-le", "\ufeff"), ("utf-16-be", "\ufeff"), ("utf-16-le", ""),
    ("utf-16-be", ""), ("utf-32-le", "\ufeff"), ("utf-32-be", "")])
def test_every_unicode_encoding_reads_alike(carom, encoding, mark):
    text = TEXT.replace("шар", "🎱")
    assert final_of(carom, (mark + text).encode(encoding)) == final_of(carom, text)


def test_windows_1252_reads_as_the_text_it_shows(carom):
    text = '{"name": "45° – café €", "bodies": [{"position": [0, 0]}]}'
    assert json.loads(final_of(carom, text.encode("cp1252")))["name"] == "45° – café €"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_characters_survive_the_seams_between_reads(carom, encoding):
    name = "a🎱é" * 30_000
    text = json.dumps({"name": name, **ball()}, ensure_ascii=False)
    assert json.loads(final_of(carom, text.encode(encoding)))["name"] == name


@pytest.mark.parametrize("old, new", [
    ("\n", "\r\n"), ("\n", "\r"), ("\n", ' // "a" note, ]\n'), ("\n", "/* , ** */\n"),
    ("  ", "\u00a0"), ('"red"', '"red", /* last */'), ("\n  ]", ",\n  ]"),
    ("radius", "Radius"), ("max_iterations", "maxIterations"), ("max_iterations", "max-iterations"),
    ("bodies", "BODIES"), ("sequential", "Sequential"), ("circle", "CIRCLE"), ("center", "centre"),
    ("color", "colour"), ("0.25", '"0.25"'), ("0.25", '" 1 / 4 "'), ("0.25", ".25"),
    (": 5", ": 5.0"), (": 5", ': "5"'), ('"1"', "1"), ('"red"', '"red", "mass": null'),
    ('"name"', '"table": null, "version": "1", "$schema": "x", "name"')])
def test_other_ways_to_write_it_read_alike(carom, old, new):
    assert old in TEXT
    assert final_of(carom, TEXT.replace(old, new)) == final_of(carom, TEXT)


def test_comment_marks_and_commas_within_text_are_text(carom):
    name = 'http://a/* b */,] "c\\'
    assert json.loads(final_of(carom, {"name": name, **ball()}))["name"] == name


def test_a_seed_keeps_all_64_bits(carom):
    final = final_of(carom, {"simulation": {"seed": 2**64 - 1}, **ball()})
    assert json.loads(final)["simulation"]["seed"] == 2**64 - 1


def test_polar_vectors_are_exact_on_the_axes_and_mirror(carom):
    angles = [90, 180, 35, -35]
    _, bodies = carom.simulate({"bodies": [
        {"position": [0, 100 * i], "velocity": {"speed": 2, "angle_deg": angle}}
        for i, angle in enumerate(angles)]})
    up, back, above, below = (body["velocity"] for body in bodies.values())
    assert (up, back) == ([0, 2], [-2, 0])
    assert above == [below[0], -below[1]]


@pytest.mark.parametrize("content, message", [
    ("", "s.json: the input is empty"),
    (" // nothing\n", "the input is empty"),
    ("[1]", "expected a scenario"),
    ('{"bodies": []} x', "s.json:1:16: there is text after the end"),
    ('{"bodies": []}\0x', "s.json:1:15: there is text after the end"),
    ('{"bodies": [{"position": [0, 0]', "bodies[0]: the input ends before"),
    ('{"name": "é" "bodies": []}', "s.json:1:14: expected a comma or }"),
    ('{"bodies": [,]}', "s.json:1:13: bodies[0]: expected a value"),
    ("{bodies: []}", "text and keys go in double quotes"),
    ("{“bodies”: []}", "straight double quotes"),
    ('{"drag": 1/60}', "a fraction goes in quotes"),
    ('{"name": "C:\\pool"}', "backslash"),
    ('{\r\n"name": "a\r\n}', "s.json:2:9: name: the text has no closing quote"),
    ("{ /* open", "s.json:1:3: the comment is never closed"),
    ('{"drag": 1,\n "drag": 2}', 's.json:2:2: drag: duplicate key "drag"; the first is on line 1'),
    (ball(radius=1, Radius=2), 'duplicate key "Radius", the same as "radius"'),
    ('{"bodies": [{"position": [1e999, 0]}]}', "1:27: bodies[0].position[0]: the number is too"),
    ('{"bodies": [{"position": [0, 0], "mass": NaN}]}', "bodies[0].mass: expected a finite number"),
    (ball(raduis=1), 'bodies[0].raduis: unknown key; did you mean "radius"?'),
    (ball(vel=[1, 0]), 'did you mean "velocity"?'),
    (ball(radius="0,5"), "decimal point"),
    (ball(radius="1/0"), "expected a number"),
    (ball(radius=0), "s.json:1:44: bodies[0].radius: must be positive"),
    (ball(velocity=[1, 0, 0]), "2D and 3D cannot be mixed"),
    (ball(velocity=[1]), "expected a vector of two or three numbers, not a list of 1"),
    (ball(shape={"type": "box", "size": [1, 1, 1]}), "written for 3D, but the scene is 2D"),
    (ball(shape={"type": "cone", "radius": 1}), "shape.length: this key is required"),
    (ball(shape={"type": "hull"}), "give either points"),
    (ball(shape={"type": "hull", "file": "no.stl"}), "shape.file: no.stl: cannot open"),
    (ball(id=""), "an id cannot be empty"),
    ({"layouts": [{"type": "row", "count": 2.7}]}, "count: expected a whole number"),
    ({"layouts": [{"type": "rak"}]}, 'unknown value "rak"; did you mean "rack"?'),
    ({"layouts": [{"count": 2}]}, "type: this key is required; the choices are rack, row"),
    ({**ball(), "expect": {"bodies": {"b1": {"speed": 0}}}}, 'there is no body "b1"'),
    ({**ball(), "expect": {"summary": {"energy.finl": 0}}}, 'did you mean "energy.final"?'),
    ({**ball(), "expect": {"collisions": []}}, "an empty list checks nothing"),
])
def test_a_fault_is_named_with_its_place(carom, content, message):
    assert message in problems(carom, content)


def test_a_folder_and_a_missing_file_are_named(carom):
    (carom.folder / "folder").mkdir()
    errors = carom("validate", "folder", "gone.json", status=2).stderr
    assert "folder: this is a folder" in errors and "gone.json: cannot open" in errors


def test_every_problem_is_reported_once_and_in_order(carom):
    lines = problems(carom, """{
"simulation": {"timestep": -1},
"walls": [{"type": "plain"}],
"bodies": [
  {"position": [0, 0], "restitution": 2},
  {"position": "here"},
  {"position": [9, 0], "colr": "red"}
],
"drag": "much"}""").splitlines()
    places = ["2:28: simulation.timestep", "3:20: walls[0].type", "5:39: bodies[0].restitution",
              "6:16: bodies[1].position", "7:24: bodies[2].colr", "9:9: drag"]
    assert len(lines) == len(places), lines
    for line, place in zip(lines, places):
        assert f"s.json:{place}: " in line


def test_a_later_version_is_the_only_complaint(carom):
    errors = problems(carom, {"bodies": [{"hue": 1}], "version": 2, "portals": []})
    assert "version 2" in errors and len(errors.splitlines()) == 1


def test_run_ignores_even_a_broken_expect_block(carom):
    assert final_of(carom, {**ball(), "expect": {"sumary": 1}}) == final_of(carom, ball())


def test_a_body_far_down_a_long_list_is_found(carom):
    bodies = [f'{{"position": [{2 * i}, 0]}}' for i in range(10_010)]
    bodies[10_005] = '{"position": [-9, 0], "mass": 0}'
    errors = problems(carom, '{"bodies": [\n' + ",\n".join(bodies) + "]}")
    assert "s.json:10007:1: bodies[10005].mass" in errors


@pytest.mark.parametrize("content, message", [
    ("[" * 100_000, "nested deeper than the limit of 64"),
    ('{"name": "' + "a" * (13 << 20), "longer than the limit of 12 MiB"),
    ('{"gravity": [' + "0," * 1_000_001, "more keys and values than the limit"),
    ('{"bodies": [' + "1," * 1_000_001, "too many problems")], ids=range(4))
def test_input_past_a_limit_is_refused(carom, content, message):
    assert message in problems(carom, content)


def test_a_file_past_the_size_limit_is_refused_unread(carom):
    if resource.getrlimit(resource.RLIMIT_FSIZE)[0] != resource.RLIM_INFINITY:
        pytest.skip("file sizes are limited here")
    os.truncate(carom.write("{", "sparse.json"), (16 << 30) + 1)
    assert "larger than the limit" in carom("validate", "sparse.json", status=2).stderr
    os.unlink(carom.folder / "sparse.json")


def test_files_are_found_beside_the_scenario(carom):
    carom.write("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv .1 .1 .1\n", "scene/rock.obj")
    carom.write("t;id;x;y;z;vx;vy;vz;radius;note\r\n1;a;5,5;0;0;1;0;0;0,25;x\r\n"
                "0;a;9;9;9;0;0;0;1;y\r\n1;'=b;8;0;0;;;;;z\r\n", "scene/balls.csv")
    path = carom.write({
        "simulation": {"duration": 0.5},
        "bodies": [{"position": [0, 0, 0], "shape": {"type": "hull", "file": "rock.obj"}}],
        "layouts": [{"type": "file", "path": "balls.csv"}]}, "scene/s.json")
    _, bodies = carom.simulate(path)
    assert list(bodies) == ["b0", "a", "=b"]
    assert len(bodies["b0"]["shape"]["points"]) == 4
    assert bodies["a"]["position"] == pytest.approx([6, 0, 0]) and bodies["a"]["radius"] == 0.25
    assert 'the column "note" is not used' in carom("validate", path).stderr


def test_a_trajectory_is_a_file_layout(carom):
    gas = {"simulation": {"duration": 1}, "bounds": {"min": [0, 0], "max": [9, 9]},
           "layouts": [{"type": "random", "count": 9, "radius": [0.2, 0.5], "temperature": 1}]}
    _, ended = carom.simulate(gas, "--trajectory", "t.csv", "--fields", "position,velocity,radius")
    again = copy.deepcopy(gas)
    again["layouts"] = [{"type": "file", "path": "t.csv"}]
    assert carom.simulate(again, "--duration", 0)[1] == ended


def test_a_bad_cell_is_named_with_its_line(carom):
    carom.write("x,y,radius\n0,0,1\n5,0,-1\n", "balls.csv")
    errors = problems(carom, {"layouts": [{"type": "file", "path": "balls.csv"}]})
    assert "layouts[0].path: balls.csv:3" in errors and "must be positive" in errors


def test_the_examples_are_the_gallery(carom):
    files = {str(path.relative_to(carom.gallery))[:-5]: path
             for path in carom.gallery.rglob("*.json")
             if "pairs" not in path.name and "queries" not in path.name}
    assert [line.split()[0] for line in carom("examples").stdout.splitlines()] == sorted(
        files, key=lambda name: name + ".json")
    for name in ["two-hit-one-45", "pool/masse"]:
        for typed in [name, name + ".json", name.split("/")[-1]]:
            assert carom("examples", typed).stdout == files[name].read_text(encoding="utf-8")
    assert 'did you mean "bernoulli"' in carom("examples", "bernouli", status=2).stderr


def test_standard_input_is_named_in_messages(carom):
    assert "<stdin>:1:2: bodys" in carom("validate", "-", stdin='{"bodys": 1}', status=2).stderr


@pytest.mark.parametrize("command", ["run", "sweep"])
def test_many_warnings_of_one_kind_are_one_line_with_a_count(carom, command):
    carom.write("x,y," + ",".join(f"extra{n}" for n in range(7)) + "\n0,0" + ",1" * 7, "a.csv")
    path = carom.write({"layouts": [{"type": "file", "path": "a.csv"}],
                        "actions": [{"type": "scale_speed", "factor": 2, "at": 99}] * 500})
    options = ["--vary", "drag=0,1"] if command == "sweep" else []
    late, unused = carom(command, path, "--duration", 0, *options).stderr.splitlines()
    assert "actions[0].at: is after the end" in late and "the first of 500" in late
    assert '"extra0" is not used' in unused and "the first of 7" in unused

"""`carom check`: expectations, baselines and reports."""
import json
import os
import shutil
from xml.etree import ElementTree

import pytest

# The cue meets the first ball at t = 0.5, and that one meets the second at t = 1.5.
RELAY = {"simulation": {"duration": 2, "timestep": 0.4},
         "bodies": [{"id": "cue", "position": [0, 0], "velocity": [2, 0]},
                    {"id": "first", "position": [2, 0]},
                    {"id": "second", "position": [5, 0]}]}


def expecting(carom, expect, *options, status):
    return carom("check", carom.write({**RELAY, "expect": expect}).name, *options, status=status)


@pytest.fixture
def baseline(carom):
    carom("check", "--update", carom.write(RELAY, "relay.json"))
    return carom.folder / "relay.baseline.jsonl"


def test_expectations_that_hold(carom):
    done = expecting(carom, {
        "bodies": {"second": {"position": [6, None], "velocity": [2, 0], "spin": 0,
                              "speed": {"min": 1.9, "max": 2}, "pocketed": False}},
        "collisions": [{"between": ["first", "cue"], "t": 0.5, "kind": "body", "impulse": 2}],
        "summary": {"collisions": 2, "energy.final": 2, "momentum.final": [2, 0],
                    "stopped": "duration"}}, status=0)
    assert done.stdout == "ok      scenario.json (expect)\n1 scenario: 1 passed\n"


@pytest.mark.parametrize("expect, message", [
    ({"bodies": {"second": {"position": [6.5, 0]}}},
     't = 2, body "second", position.x: expected 6.5, got 6'),
    ({"bodies": {"cue": {"speed": {"min": 1}}}}, "speed: expected at least 1, got 0"),
    ({"bodies": {"cue": {"pocketed": True}}}, "pocketed: expected true, got false"),
    ({"collisions": [{"between": ["cue", "second"]}]}, "they never meet"),
    ({"collisions": [{"between": ["cue", "first"], "t": 0.6}]}, "t: expected 0.6, got 0.5"),
    ({"summary": {"collisions": 3}}, "collisions: expected 3, got 2"),
    ({"summary": {"stopped": "rest"}}, 'expected "rest", got "duration"'),
    ({"summary": {"pressure": 1}}, "pressure: expected 1, got null"),
    ({"summary": {"pocketed": ["cue"]}}, 'expected ["cue"]'),
    ({"tolerance": 1}, "nothing to check"),
    ({"bodies": {"cue": {"position": [None, None]}}}, "nothing to check"),
    (None, "nothing to check"),
])
def test_expectations_that_fail(carom, expect, message):
    assert message in expecting(carom, expect, status=1).stdout


@pytest.mark.parametrize("expect, message", [
    ({"bodies": {"nobody": {"speed": 0}}}, "nobody"),
    ({"bodies": {"cue": {"sped": 0}}}, "speed"),
    ({"collisions": [{"between": ["cue", "nobody"]}]}, "nobody"),
    ({"collisions": []}, "empty"),
    ({"summary": {"energy.finel": 1}}, "energy.final"),
])
def test_expectations_that_make_no_sense(carom, expect, message):
    assert message in expecting(carom, expect, status=2).stdout


def test_the_tolerance_is_relative_above_one_and_options_beat_it(carom):
    near = {"bodies": {"second": {"position": [6.005, 0.0009]}}}
    expecting(carom, {**near, "tolerance": 1e-3}, status=0)
    expecting(carom, {**near, "tolerance": 8.5e-4}, status=1)
    expecting(carom, near, "--abs", "0.006", status=0)
    expecting(carom, {**near, "tolerance": 1e-3}, "--rel", "0", status=1)


def test_a_baseline_lists_what_changes_a_line_at_a_time(carom, baseline):
    lines = [json.loads(line) for line in baseline.read_text().splitlines()]
    assert lines[0]["baseline"] == 1 and "numerics" in lines[0] and lines[-1] == {"end": True}
    assert [line["t"] for line in lines[1:-1]] == [0, 0.4, 0.5, 0.8, 1.2, 1.5, 1.6, 2]
    assert lines[2] == {"t": 0.4, "bodies": {"cue": [0.8, 0, 2, 0]}}
    assert (lines[3]["a"], lines[3]["b"], lines[3]["impulse"]) == ("cue", "first", 2)
    assert "relay.json (baseline)" in carom("check", ".", "--abs", "0", "--rel", "0").stdout


def test_a_small_change_is_traced_to_the_first_collision_that_it_affects(carom, baseline):
    recorded = baseline.read_bytes()
    change = ["--set", "bodies.second.restitution=0.999999"]
    lines = [line.strip() for line in carom("check", ".", *change, status=1).stdout.splitlines()]
    assert lines[1].startswith('first divergence: t = 1.6, body "first", x: expected 4, got 4.0')
    assert lines[2].startswith('first collision that differs: t = 1.5, collision of "first" and '
                               '"second", impulse: expected 2, got 1.99999')
    assert lines[3].startswith("largest error: 1e-06")
    assert "numerics" not in lines[4] and baseline.read_bytes() == recorded
    carom("check", ".", *change, "--abs", "1e-5")


@pytest.mark.parametrize("change, message", [
    ("simulation.duration=1.6", 't = 2, body "cue": expected, but missing'),
    ("simulation.duration=2.4", 't = 2.4, body "cue": present, but not expected'),
    ("bodies.second.position=[5.5,0]", "t: expected 1.5, got 1.75"),
    ("bodies.second.position=[5,3]", '"first" and "second": expected, but missing'),
    ('bodies[2].id="third"', 'body "second": expected, but missing'),
])
def test_other_changes_fail_too(carom, baseline, change, message):
    assert message in carom("check", "relay.json", "--set", change, status=1).stdout


def test_another_numerics_revision_is_blamed_only_for_a_difference(carom, baseline):
    header, rest = baseline.read_text().split("\n", 1)
    baseline.write_text(json.dumps({**json.loads(header), "numerics": 0}) + "\n" + rest)
    assert "numerics" not in carom("check", ".").stdout
    assert "numerics revision 0" in carom("check", ".", "--duration", "1", status=1).stdout


@pytest.mark.parametrize("damage, message", [
    (lambda text: "", "not a baseline"),
    (lambda text: text[:text.index('{"end"')], "cut off"),
    (lambda text: text[:len(text) // 2], "relay.baseline.jsonl:"),
    (lambda text: text.replace('"baseline":1', '"baseline":2'), "format version 2"),
    (lambda text: text.replace("[0.8,0,2,0]", "[0.8]"), "expected 4 numbers"),
])
def test_a_damaged_baseline_is_an_error_that_an_update_mends(carom, baseline, damage, message):
    whole = baseline.read_text()
    baseline.write_text(damage(whole))
    assert message in carom("check", ".", status=2).stdout
    carom("check", "--update", ".")
    assert baseline.read_text() == whole


def test_a_baseline_survives_a_checkout_on_windows(carom, baseline):
    baseline.write_bytes(baseline.read_bytes().replace(b"\n", b"\r\n"))
    carom("check", ".")


def test_a_baseline_keeps_its_sample_interval(carom, baseline):
    carom("check", "--update", ".", "--sample-interval", "2")
    sparse = baseline.read_text()
    assert sparse.count('"bodies"') == 2
    carom("check", ".")
    carom("check", "--update", ".")
    assert baseline.read_text() == sparse


def test_a_large_frame_takes_several_lines(carom):
    carom.write({"simulation": {"duration": 1, "timestep": 1},
                 "layouts": [{"type": "row", "count": 1001, "start": [0, 0], "gap": 1}]})
    carom("check", "--update", ".")
    assert (carom.folder / "scenario.baseline.jsonl").read_text().count('"t":0,') == 2
    carom("check", ".")
    assert '"1001"' in carom("check", ".", "--set", "bodies.1001.velocity=[0,1]", status=1).stdout


def test_an_update_does_not_bless_a_failed_expectation(carom):
    done = expecting(carom, {"summary": {"collisions": 9}}, "--update", status=1)
    assert "not written" in done.stdout
    assert os.listdir(carom.folder) == ["scenario.json"]


@pytest.mark.threaded
def test_folders_are_searched_in_order_and_reported_as_junit(carom):
    good = {**RELAY, "expect": {"summary": {"collisions": 2}}}
    for name in ["suite/b/deep.json", "suite/a<&>.json"]:
        carom.write(good, name)
    carom.write({**RELAY, "expect": {"summary": {"name": "]]><\u0001"}}}, "suite/c.json")
    carom.write("{", "suite/d.json")
    for name in ["suite/.hidden/x.json", "suite/pairs.jsonl", "suite/gone.baseline.jsonl"]:
        carom.write("not a scenario", name)

    done = carom("check", "suite", "./suite/c.json", "--junit", "report.xml", "-j", "4", status=2)
    assert done.stdout == carom("check", "suite", "--jobs", "1", status=2).stdout
    assert done.stdout.endswith("4 scenarios: 2 passed, 1 failed, 1 invalid\n")
    assert "gone.baseline.jsonl belongs to no scenario" in done.stderr

    suite = ElementTree.parse(carom.folder / "report.xml").getroot().find("testsuite")
    assert [suite.get(key) for key in ["tests", "failures", "errors"]] == ["4", "1", "1"]
    assert [(case.get("name"), [child.tag for child in case]) for case in suite] == [
        ("suite/a<&>.json", []), ("suite/b/deep.json", []), ("suite/c.json", ["failure"]),
        ("suite/d.json", ["error"])]
    assert "]]><" in suite[2][0].text
    ElementTree.fromstring(carom("check", "suite/b", "--junit", "-").stdout)


def test_nothing_to_check_never_passes(carom):
    assert "nothing to check" in carom("check", ".", status=1).stdout
    assert "missing.json" in carom("check", "missing.json", status=2).stdout


@pytest.mark.parametrize("name", ["relay.json", "relay.baseline.jsonl"])
def test_the_report_does_not_replace_what_is_checked(carom, baseline, name):
    before = (carom.folder / name).read_bytes()
    assert "also an input" in carom("check", ".", "--junit", name, status=2).stderr
    assert (carom.folder / name).read_bytes() == before


def test_standard_input_has_expectations_but_no_baseline(carom):
    text = json.dumps({**RELAY, "expect": {"summary": {"collisions": 2}}})
    carom("check", "-", "--verify", stdin=text)
    carom("check", "-", "--update", stdin=text, status=2)


def test_a_millionth_less_restitution_in_the_gallery_points_at_the_collision(carom):
    for path in carom.gallery.glob("two-hit-one-45.*"):
        shutil.copy(path, carom.folder)
    assert "(expect, baseline)" in carom("check", ".").stdout
    scenario = json.loads((carom.folder / "two-hit-one-45.json").read_text(encoding="utf-8"))
    scenario.setdefault("defaults", {})["restitution"] = 1 - 1e-6
    carom.write(scenario, "two-hit-one-45.json")
    # The centres start 2 sqrt(2) apart, close at sqrt(2), and touch at 1.
    assert (f"first collision that differs: t = {2 - 0.5 ** 0.5:.8f}"[:-1]
            in carom("check", ".", status=1).stdout)

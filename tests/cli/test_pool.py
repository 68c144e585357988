"""Tables, as a player meets them."""
import csv
import json
import math
import re
import subprocess
import sys

import pytest

RADIUS = 0.028575


def shot(cue, table="pool-9ft", balls=(), **strike):
    return {"table": table, "bodies": [{"id": "cue", "position": cue}, *balls],
            "actions": [{"type": "strike", "body": "cue", **strike}]}


def rows(carom, scenario, *options):
    return list(csv.DictReader(carom("run", carom.write(scenario), *options).stdout.splitlines()))


@pytest.mark.parametrize("table, length, width", [
    ("pool-7ft", 1.9812, 0.9906), ("pool-9ft", 2.54, 1.27), ("snooker", 3.569, 1.778)])
def test_every_pocket_takes_a_straight_ball_and_has_its_name(carom, table, length, width):
    for y, inward, side in [(0, 1, "ymin"), (width, -1, "ymax")]:
        for x, along, name in [(0, 1, f"corner-xmin-{side}"), (length / 2, 0, f"side-{side}"),
                               (length, -1, f"corner-xmax-{side}")]:
            angle = math.degrees(math.atan2(-inward, -along))
            scenario = shot([x + 0.3 * along, y + 0.3 * inward], table, speed=1, angle_deg=angle)
            assert carom.simulate(scenario)[1]["cue"]["pocketed"] == name


def test_a_ball_along_the_rail_passes_the_side_pocket_and_drops_in_the_corner(carom):
    scenario = shot([0.5, RADIUS], speed=0.7, tip={"up": 0.4})
    assert carom.simulate(scenario)[1]["cue"]["pocketed"] == "corner-xmax-ymin"


def test_a_mouth_narrower_than_the_ball_rejects_it(carom):
    table = {"pockets": {"side": {"mouth": 0.05}}}
    log = rows(carom, shot([1.27, 0.3], table, speed=0.5, angle_deg=270), "--collisions", "-")
    assert [(row["kind"], row["b"], row["impact"]) for row in log] == [("cushion", "ymin", "1")] * 2


def test_a_ball_with_side_goes_through_every_state(carom):
    frames = rows(carom, {"table": "pool-9ft", "bodies": [
        {"position": [0.5, 0.5], "velocity": [0.2, 0], "spin": 40}]}, "--fields", "state")
    assert list(dict.fromkeys(frame["state"] for frame in frames)) == [
        "sliding", "rolling", "spinning", "resting"]


@pytest.mark.parametrize("cut", [-60, 0, 25])
def test_the_cut_is_the_angle_at_which_the_ball_is_met(carom, cut):
    balls = [{"id": "1", "position": [1, 0.5], "radius": 0.035}]
    scenario = shot([0.5, 0.5], balls=balls, speed=1, aim_at="1", cut_deg=cut)
    first = rows(carom, scenario, "--collisions", "-")[0]
    aim = rows(carom, scenario, "--duration", "0")[0]
    line_of_centres = math.atan2(float(first["ny"]), float(first["nx"]))
    path = math.atan2(float(aim["vy"]), float(aim["vx"]))
    assert math.degrees(line_of_centres - path) == pytest.approx(cut, abs=1e-9)


@pytest.mark.parametrize("law", ["simultaneous", "hertz"])
def test_a_dead_centre_break_stays_symmetric_through_the_first_cushions(carom, law):
    scenario = {**shot([0.635, 0.635], speed=6.5), "layouts": [{"type": "rack"}],
                "simulation": {"duration": 0.45, "impact": law}}
    assert sum(row["kind"] == "cushion" for row in rows(carom, scenario, "--collisions", "-")) >= 4
    bodies = carom.simulate(scenario)[1]
    for right, left in [("cue", "cue"), (1, 1), (2, 3), (4, 6), (5, 5), (7, 10), (8, 9), (11, 15),
                        (12, 14), (13, 13)]:
        x, y, z = bodies[str(left)]["position"]
        assert bodies[str(right)]["position"] == pytest.approx([x, 1.27 - y, z], abs=1e-9)


def test_shots_in_one_run_match_shots_chained_through_the_final_state(carom):
    path = carom.gallery / "pool/two-shots.json"
    first, second = json.loads(path.read_text(encoding="utf-8"))["actions"]
    _, together = carom.simulate(path)
    carom("run", path, "--set", f"actions={json.dumps([first])}", "--final", "between.json")
    _, chained = carom.simulate("between.json", "--set", f"actions={json.dumps([second])}")
    assert chained["cue"]["position"] == pytest.approx(together["cue"]["position"], abs=1e-9)
    assert chained["1"]["pocketed"] == together["1"]["pocketed"] == "side-ymax"


def test_ball_in_hand_after_a_scratch(carom):
    scenario = shot([1.27, 0.3], speed=1, angle_deg=270)
    scenario["actions"].append({"type": "set", "at": "rest", "body": "cue", "position": [0.6, 0.6]})
    summary, bodies = carom.simulate(scenario, "--verify")
    assert summary["pocketed"] == ["cue"]
    assert bodies["cue"]["position"] == [0.6, 0.6, RADIUS] and not bodies["cue"].get("pocketed")


def test_the_examples_in_the_manual_run(carom):
    page = (carom.root / "docs/pool.md").read_text(encoding="utf-8")
    whole, table, strike = re.findall(r"```json\n(.*?)```", page, re.DOTALL)
    scenario = json.loads(whole)
    assert carom.simulate(scenario)[0]["stopped"] == "rest"
    scenario.update(json.loads("{" + table + "}"), actions=[json.loads(strike)])
    assert carom.simulate(scenario)[0]["stopped"] == "rest"


@pytest.mark.long
def test_the_validation_page_holds_what_its_tool_prints(carom):
    """The gases and the silo are left out for their time; the gallery has a scenario for each."""
    printed = subprocess.run(
        [sys.executable, carom.root / "tools/validation.py", "--carom", carom.binary,
         "galperin", "cloth", "rules", "belk", "rails", "cushion", "snooker", "breaks"],
        capture_output=True, encoding="utf-8", check=True).stdout.strip().split("\n\n")
    page = (carom.root / "docs/validation.md").read_text(encoding="utf-8")
    assert len(printed) == 8
    for table in printed:
        assert table in page

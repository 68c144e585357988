"""The full table, real stiffness and curves of restitution, as a user meets them."""
import csv
import json

import pytest

FULL = {"preset": "pool-9ft", "model": "full"}
CURVE = {"speeds": [1, 5], "values": [0.9, 0.5]}
ELASTIC = {"simulation": {"impact": "hertz"}, "defaults": {"young_modulus": 1e6},
           "bodies": [{"position": [0, 0], "velocity": [1, 0]}, {"position": [2, 0]}]}


def shot(cue, table=FULL, balls=(), **strike):
    return {"table": table, "bodies": [{"id": "cue", "position": cue}, *balls],
            "actions": [{"type": "strike", "body": "cue", "speed": 3, **strike}]}


def saved_state(carom):
    return json.loads((carom.folder / "final.json").read_text("utf-8"))


def stderr_of(carom, scenario, *options, status=0):
    return carom("run", carom.write(scenario), "--summary", "-", *options, status=status).stderr


def test_a_jump_shows_in_the_states_and_the_log(carom):
    done = carom("run", carom.write(shot([0.3, 0.6], elevation_deg=40)), "--fields", "state",
                 "--collisions", "log.csv", "--trajectory", "-", "--verify")
    assert next(csv.DictReader(done.stdout.splitlines()))["state"] == "flying"
    first = next(csv.DictReader((carom.folder / "log.csv").read_text().splitlines()))
    assert (first["kind"], first["a"], first["b"]) == ("cloth", "cue", "cloth")


def test_the_law_is_hertz_unless_another_is_asked_for(carom):
    assert carom.simulate(shot([1, 0.6]))[0]["impact"] == "hertz"
    for law in ["simultaneous", "sequential"]:
        assert carom.simulate(shot([1, 0.6]), "--impact", law, "--verify")[0]["impact"] == law
        assert carom.simulate(saved_state(carom))[0]["impact"] == law


@pytest.mark.parametrize("pause", [0.00005, 0.05, 0.12375, 0.1241])
def test_a_run_resumes_from_the_air_and_from_within_a_squeeze(carom, pause):
    scenario = json.loads((carom.gallery / "pool/eight-ball-break.json").read_text("utf-8"))
    del scenario["expect"]
    if pause < 0.1:
        scenario["actions"][0]["elevation_deg"] = 10
    end = 0.14
    whole = carom.simulate(scenario, "--duration", end)[1]
    carom.simulate(scenario, "--duration", pause)
    resumed = carom.simulate(saved_state(carom), "--duration", end - pause, "--verify")[1]
    for name, body in whole.items():
        assert resumed[name]["velocity"] == pytest.approx(body["velocity"], abs=0.01)


def test_a_ball_off_the_table_stays_so_until_it_is_put_back(carom):
    summary, bodies = carom.simulate(shot([2.24, 0.9], elevation_deg=45))
    assert (summary["pocketed"], bodies["cue"]["pocketed"]) == (["cue"], "off-table")
    final = saved_state(carom)
    assert carom.simulate(final)[1]["cue"]["pocketed"] == "off-table"
    back = 'actions=[{"type": "set", "body": "cue", "position": [1, 0.6]}]'
    assert "pocketed" not in carom.simulate(final, "--set", back)[1]["cue"]


@pytest.mark.parametrize("solver", ["event", "step"])
@pytest.mark.parametrize("speed, wall, rebound", [
    (0.5, None, 0.45), (3, None, 2.1), (9, None, 4.5), (3, 0.2, 0.6)])
def test_restitution_follows_its_curve(carom, solver, speed, wall, rebound):
    scenario = {"simulation": {"duration": 2, "solver": solver},
                "defaults": {"restitution": CURVE},
                "walls": [{"type": "plane", "point": [0, 0], "normal": [0, 1],
                           "restitution": wall}],
                "bodies": [{"id": "b", "position": [0, 1], "velocity": [0, -speed]}]}
    ball = carom.simulate(scenario, "--verify")[1]["b"]
    assert ball["velocity"] == pytest.approx([0, rebound])
    assert ball["restitution"] == CURVE


@pytest.mark.parametrize("other, lower", [
    (0.6, 0.6), (0.8, 0.7), ({"speeds": [0, 6], "values": [0.2, 1]}, 0.6)])
def test_two_bodies_take_the_lower_restitution_at_their_speed(carom, other, lower):
    scenario = {"bodies": [{"position": [0, 0], "velocity": [3, 0], "restitution": CURVE},
                           {"id": "b", "position": [2, 0], "restitution": other}]}
    assert carom.simulate(scenario)[1]["b"]["velocity"][0] == pytest.approx(1.5 * (1 + lower))


def test_a_point_of_a_curve_can_be_set(carom):
    scenario = {"defaults": {"restitution": CURVE}, "bodies": [{"id": "b", "position": [0, 0]}]}
    bodies = carom.simulate(scenario, "--set", "defaults.restitution.values[1]=0.25")[1]
    assert bodies["b"]["restitution"]["values"] == [0.9, 0.25]


@pytest.mark.parametrize("change, words", [
    ('defaults.restitution={"speeds": [1, 2], "values": [1]}', "one value for each speed"),
    ('defaults.restitution={"speeds": [], "values": []}', "at least one"),
    ('defaults.restitution={"speeds": [2, 2], "values": [1, 1]}', "must rise"),
    ('defaults.restitution={"speeds": [1], "values": [1.1]}', "between 0 and 1"),
    ("defaults.poisson_ratio=0.6", "at most 0.5"),
    ("simulation.solver=step", "step solver does not support a young_modulus"),
    ("drag=0.1", "not supported together with a young_modulus")])
def test_what_cannot_be_done_is_refused_by_name(carom, change, words):
    assert words in stderr_of(carom, ELASTIC, "--set", change, status=2)


def test_rigid_and_elastic_balls_do_not_mix(carom):
    options = ["--set", "defaults.young_modulus=null", "--set", "bodies[0].young_modulus=1e6"]
    assert '"b1" needs a young_modulus' in stderr_of(carom, ELASTIC, *options, status=2)


def test_keys_without_effect_are_warned_of(carom):
    assert "only the hertz law" in stderr_of(carom, ELASTIC, "--impact", "sequential")
    assert "no effect on a flat table" in stderr_of(
        carom, shot([1, 0.6], {"cloth": {"restitution": 0.5}}))


def test_a_ball_below_the_cloth_is_refused(carom):
    assert "below the cloth" in stderr_of(carom, shot([1, 0.6, 0.01]), status=2)


@pytest.mark.parametrize("table", ["pool-9ft", FULL])
@pytest.mark.parametrize("cue, behind, elevation, words", [
    (1, 0.9, 0, 'through the ball "b"'), (1, 0.9, 30, None), (1, 0.3, 0, None),
    (0.05, 2, 0, "through the rail"), (0.05, 2, 20, None), (0.3, 2, 0, None)])
def test_a_cue_that_would_pass_through_something_is_warned_of(carom, table, cue, behind,
                                                              elevation, words):
    scenario = shot([cue, 0.6], table, [{"id": "b", "position": [behind, 0.6]}],
                    speed=0.5, elevation_deg=elevation)
    warning = stderr_of(carom, scenario)
    assert words in warning if words else warning == ""


def test_a_stroke_that_would_jump_is_warned_of_on_a_flat_table_only(carom):
    assert "would jump" in stderr_of(carom, shot([1, 0.6], "pool-9ft", elevation_deg=45))
    assert stderr_of(carom, shot([1, 0.6], "pool-9ft", elevation_deg=5)) == ""
    assert stderr_of(carom, shot([1, 0.6], elevation_deg=45)) == ""


def test_pictures_show_the_height_of_a_jump(carom):
    jump = carom.gallery / "pool/jump-over-a-ball.json"
    carom("render", jump, "-o", "top.svg")
    carom("render", carom.gallery / "pool/stop-shot.json", "-o", "level.svg")
    assert "flight-shadows" in (carom.folder / "top.svg").read_text("utf-8")
    assert "flight-shadows" not in (carom.folder / "level.svg").read_text("utf-8")


def test_the_loads_of_a_full_table_are_on_its_cushions_and_pockets(carom):
    done = carom("run", carom.write(shot([1, 0.6], elevation_deg=20)), "--loads", "-")
    names = {row["id"] for row in csv.DictReader(done.stdout.splitlines())}
    assert "xmax" in names and not names & {"cloth", "off-table"}

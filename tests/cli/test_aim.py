"""The ways to aim a strike."""
import cmath
import json
import math

import pytest


def strike(body="cue", speed=1, **aim):
    return {"type": "strike", "body": body, "speed": speed, **aim}


def balls(**positions):
    return [{"id": name, "position": position} for name, position in positions.items()]


def heading(body):
    return math.degrees(cmath.phase(complex(*body["velocity"][:2])))


def open_field(*actions):
    return {"simulation": {"duration": 4}, "bodies": balls(cue=[1, 1], a=[4, 2]),
            "walls": [{"id": "hole", "type": "pocket", "center": [104, 102], "radius": 1}],
            "actions": list(actions)}


POT = {"pot": {"ball": "a", "pocket": "hole"}}


@pytest.mark.parametrize("aim, wanted", [
    ({"aim_at": [0, 2]}, 135),
    ({"aim_at": [0, 2], "aim_error_deg": 10}, 145),
    ({"angle_deg": 100, "aim_error_deg": -2.5}, 97.5),
    ({"aim_at": "a", "aim_error_deg": 90}, 90 + math.degrees(math.atan(1 / 3))),
    ({**POT, "aim_error_deg": 90}, 90 + math.degrees(math.atan2(1 - 0.5**0.5, 3 - 0.5**0.5))),
])
def test_the_line_of_the_cue(carom, aim, wanted):
    assert heading(carom.simulate(open_field(strike(**aim)))[1]["cue"]) == pytest.approx(wanted)

    # A strike that is still to come goes into the final state whole.
    carom.simulate(open_field(strike(at=5, **aim)))
    later = json.loads((carom.folder / "final.json").read_text())
    assert heading(carom.simulate(later)[1]["cue"]) == pytest.approx(wanted)


def test_a_pot_sends_a_smooth_ball_straight_at_the_pocket(carom):
    assert heading(carom.simulate(open_field(strike(**POT)))[1]["a"]) == pytest.approx(45)


@pytest.mark.parametrize("cue, ball, pocket", [
    ([1.3, 0.5], [2.05, 0.95], "corner-xmax-ymax"),
    ([1.2, 0.15], [0.6, 0.035], "corner-xmin-ymin"),  # along the rail
    ([0.6, 0.5], [1.0, 0.95], "side-ymax"),  # from the side
    ([1.27, 0.35715], [1.27, 0.3], "side-ymin"),  # frozen, and in line
])
def test_a_pot_on_a_table(carom, cue, ball, pocket):
    scenario = {"table": "pool-9ft", "bodies": balls(cue=cue, a=ball),
                "actions": [strike(pot={"ball": "a", "pocket": pocket})]}
    assert carom.simulate(scenario)[1]["a"]["pocketed"] == pocket


AIMS = [{"angle_deg": 120}, {"aim_at": "a", "cut_deg": 20}, {"aim_at": [0, 2]}, POT]


@pytest.mark.parametrize("old", AIMS, ids=str)
@pytest.mark.parametrize("new", [AIMS[0], *AIMS[2:]], ids=str)
def test_an_option_replaces_any_aim(carom, old, new):
    [(key, value)] = new.items()
    changed = carom.simulate(open_field(strike(**old)),
                             "--set", f"actions[0].{key}={json.dumps(value)}")
    assert changed == carom.simulate(open_field(strike(**new)))


def test_an_option_moves_the_point(carom):
    _, end = carom.simulate(open_field(strike(aim_at=[0, 2])), "--set", "actions[0].aim_at.x=1")
    assert heading(end["cue"]) == pytest.approx(90)


@pytest.mark.parametrize("aim, message", [
    ({"aim_at": [0, 2], "angle_deg": 3}, "not both"),
    ({**POT, "aim_at": "a"}, "not both"),
    ({**POT, "angle_deg": 3}, "not both"),
    ({"aim_at": [0, 2], "cut_deg": 3}, "the ball to cut"),
    ({**POT, "cut_deg": 3}, "the ball to cut"),
    ({"aim_at": [0, 2, 1]}, "3 numbers"),
    ({"pot": {"ball": "cue", "pocket": "hole"}}, "itself"),
    ({"pot": {"ball": "z", "pocket": "hole"}}, 'no body "z"'),
    ({"pot": {"ball": "a", "pocket": "hoel"}}, 'no pocket "hoel"'),
    ({"pot": {"ball": "a"}}, "pot.pocket"),
])
def test_an_aim_that_cannot_be_meant_is_refused(carom, aim, message):
    assert message in carom("validate", carom.write(open_field(strike(**aim))), status=2).stderr


def test_aiming_at_the_ball_s_own_place_ends_the_run(carom):
    path = carom.write(open_field(strike(aim_at=[1, 1])))
    assert "already is" in carom("run", path, status=3).stderr


def test_a_search_takes_noise_on_the_aim_error(carom):
    """The hole is within asin(0.1) of the aim, which is one standard deviation."""
    scenario = {"bodies": balls(cue=[0, 0]), "actions": [strike(aim_at=[10, 0])],
                "walls": [{"type": "pocket", "center": [10, 0], "radius": 1}],
                "expect": {"bodies": {"cue": {"pocketed": True}}}}
    done = carom("search", carom.write(scenario), "--free", "actions[0].speed=2:3", "--runs", 5000,
                 "--noise", f"actions[0].aim_error_deg={math.degrees(math.asin(0.1))}",
                 "--format", "jsonl")
    assert json.loads(done.stdout)["chance"] == pytest.approx(0.683, abs=0.08)

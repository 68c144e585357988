"""The summary's account of the last strike."""
import csv

import pytest


def strike(body="cue", speed=1, **aim):
    return {"type": "strike", "body": body, "speed": speed, **aim}


def balls(**positions):
    return [{"id": name, "position": position} for name, position in positions.items()]


def corridor(*actions, duration=100, **positions):
    """Equal balls on a line between two walls: they only ever swap their velocities."""
    return {"simulation": {"duration": duration}, "bounds": {"min": [-5, -5], "max": [9, 5]},
            "bodies": balls(cue=[0, 0], **positions), "actions": list(actions)}


def account(first_hit=None, balls_hit=(), rail=False, cushions=None, pocketed=()):
    return {"first_hit": first_hit, "balls_hit": list(balls_hit), "rail_after_contact": rail,
            "cushions_before_second_ball": cushions, "pocketed": list(pocketed)}


@pytest.mark.parametrize("solver", ["event", "step"])
@pytest.mark.parametrize("scenario, wanted", [
    (corridor(strike()), account()),
    (corridor(strike(at=200), a=[3, 0]), account()),
    (corridor(strike(), a=[3, 0], duration=3), account("a", ["a"])),
    (corridor(strike(), a=[3, 0]), account("a", ["a"], rail=True)),
    (corridor(strike(angle_deg=180), a=[3, 0], duration=8), account("a", ["a"])),
    (corridor(strike(), a=[8.5, 0], duration=6), account("a", ["a"])),  # frozen to the rail
    (corridor(strike(), a=[8.5, 0], b=[-3, 0]), account("a", ["a", "b"], True, 0)),
    (corridor(strike(), strike("a", at=2, angle_deg=90), a=[3, 0], duration=9), account()),
])
def test_the_account_of_a_strike(carom, scenario, wanted, solver):
    assert carom.simulate(scenario, "--solver", solver)[0]["shot"] == wanted


def test_a_scene_without_a_strike_has_no_shot(carom):
    assert "shot" not in carom.simulate(corridor())[0]


def test_the_account_agrees_with_the_log(carom):
    path = carom.gallery / "pool/three-cushion.json"
    summary, _ = carom.simulate(path, "--collisions", "log.csv")
    met = [row["b"] for row in csv.DictReader((carom.folder / "log.csv").read_text().splitlines())
           if row["a"] == "cue"]
    assert summary["shot"] == account("yellow", ["yellow", "red"], True, met.index("red") - 1)


def test_hops_on_one_rail_are_one_cushion(carom):
    """Spin holds the ball against the rail. Then it is taken away and sent between two others."""
    def place(at, position, velocity, spin):
        return {"type": "set", "at": at, "body": "cue", "position": position, "velocity": velocity,
                "spin": spin}
    scenario = {"table": {"preset": "carom", "cushion": {"restitution": 0}},
                "simulation": {"duration": 0.5},
                "bodies": balls(cue=[0.5, 0.5], a=[2, 1.04], b=[2, 0.96]),
                "actions": [strike(), place(0, [1, 0.03075], [0.5, 0], [80, 0, 0]),
                            place(0.3, [1.9, 1], [1, 0], [0, 0, 0])]}
    summary, _ = carom.simulate(scenario)
    assert summary["collisions"] > 20
    assert summary["shot"]["cushions_before_second_ball"] == 1


def test_only_what_the_last_strike_pots_is_its_own(carom):
    scenario = {"table": "pool-9ft", "bodies": balls(cue=[1.27, 0.8], a=[1.27, 1.1], b=[1.27, 0.3]),
                "actions": [strike(aim_at="a", tip={"up": -0.1}),
                            strike(at="rest", aim_at="b", tip={"up": -0.4}, speed=1.6)]}
    summary, _ = carom.simulate(scenario)
    assert (summary["pocketed"], summary["shot"]["pocketed"]) == (["a", "b"], ["b"])
    scenario["expect"] = {"summary": {"shot": {"balls_hit": ["b"], "rail_after_contact": False}}}
    carom("check", carom.write(scenario))
    failed = carom("check", "scenario.json", "--set", "expect.summary.shot.first_hit=a", status=1)
    assert 'shot.first_hit: expected "a", got "b"' in failed.stdout

"""Bodies that are not yet born, or have gone into a sink, in every output and comparison."""
import csv
import io
import json

import pytest

# Ball k is there from t = k - 1 until t = k + 1.25.
STREAM = {"simulation": {"duration": 4, "sample_interval": 0.5},
          "walls": [{"id": "out", "type": "sink", "point": [2.25, 0], "normal": [-1, 0]}],
          "layouts": [{"type": "source", "count": 7, "rate": 1, "position": [0, 0],
                       "body": {"radius": 0.1, "velocity": [1, 0]}}]}
ROWS = [(frame / 2, str(ball)) for frame in range(9) for ball in range(1, 8)
        if ball - 1 <= frame / 2 < ball + 1.25]


@pytest.fixture(autouse=True, params=["event", "step"])
def scenario(carom, request):
    stream = {**STREAM, "simulation": {**STREAM["simulation"], "solver": request.param}}
    carom.write(stream)
    return stream


def table(carom, *arguments):
    return list(csv.DictReader(io.StringIO(carom(*arguments).stdout)))


def rows(carom, *options):
    return [(float(row["t"]), row["id"]) for row in table(carom, "run", "scenario.json", *options)]


def test_only_the_bodies_present_have_rows(carom):
    assert rows(carom, "--verify") == rows(carom, "--frames-at-collisions") == ROWS
    assert rows(carom, "--bodies", "2,7") == [row for row in ROWS if row[1] == "2"]
    counts = [line for line in carom("run", "scenario.json", "--format", "xyz").stdout.split("\n")
              if line.isdigit()]
    assert counts == list("112232323")


def test_the_totals_and_the_summary_follow_them(carom):
    totals = table(carom, "run", "scenario.json", "--totals", "-")
    assert [2 * float(row["kinetic"]) for row in totals] == [1, 1, 2, 2, 3, 2, 3, 2, 3]
    summary, _ = carom.simulate("scenario.json")
    assert (summary["bodies"], summary["pocketed"]) == (7, ["1", "2"])
    assert summary["energy"] == {"initial": 0, "final": 1.5, "work": 1.5, "lost": 0, "error": 0}


def test_a_sink_takes_up_their_momentum(carom):
    loads = table(carom, "run", "scenario.json", "--loads", "-")
    assert [float(row["fx"]) for row in loads] == pytest.approx([0, 0, 0, 0, 2, 0, 2, 0])


@pytest.mark.parametrize("saved", ["saved.csv", "saved.xyz", "scenario.baseline.jsonl"])
def test_diff_sees_a_body_that_comes_late_or_stays_too_long(carom, saved):
    carom("check", "scenario.json", "--update")
    carom("run", "scenario.json", "--trajectory", "saved.csv")
    carom("run", "scenario.json", "--trajectory", "saved.xyz")
    carom("diff", saved, "saved.csv")
    for change in ["layouts[0].count=4", "walls.out.point.x=2.75"]:
        carom("run", "scenario.json", "--set", change, "--trajectory", "other.csv")
        carom("diff", saved, "other.csv", status=1)
        carom("check", "scenario.json", "--set", change, status=1)


def test_a_baseline_lists_only_the_bodies_present(carom, scenario):
    back = {"type": "set", "body": "1", "position": [2, 1], "velocity": [0, 0], "at": 3.7}
    carom("check", carom.write({**scenario, "actions": [back]}), "--update")
    assert "baseline" in carom("check", "scenario.json").stdout
    lines = map(json.loads, (carom.folder / "scenario.baseline.jsonl").read_text().splitlines())
    frames = {line["t"]: line["bodies"] for line in lines if "bodies" in line}
    assert list(frames[0]) == ["1"] and frames[2.5]["1"] is None
    assert "1" not in frames[3] and frames[4]["1"][:2] == [2, 1]


@pytest.mark.parametrize("bodies, status", [
    ({"1": {"pocketed": "out", "position": [2.25, 0]}, "5": {"position": [0, 0]}}, 0),
    ({"6": {"pocketed": False}}, 0), ({"6": {"pocketed": True}}, 1),
    ({"6": {"position": [0, 0]}}, 1), ({"6": {"speed": 0}}, 1)])
def test_an_unborn_body_is_nowhere(carom, scenario, bodies, status):
    carom("check", carom.write({**scenario, "expect": {"bodies": bodies}}), status=status)


def test_a_sweep_leaves_an_unborn_body_blank(carom):
    runs = table(carom, "sweep", "scenario.json", "--vary", "layouts[0].rate=1,2", "--only",
                 "--report", "bodies.6.position.x", "--report", "bodies.6.state")
    assert [run["bodies.6.state"] for run in runs] == ["waiting", "moving"]
    assert runs[0]["bodies.6.position.x"] == ""
    assert float(runs[1]["bodies.6.position.x"]) == pytest.approx(1.5)


def test_seeds_are_not_idle_where_a_run_draws(carom):
    sweep = ["sweep", "scenario.json", "--seeds", 2]
    assert "seed" in carom(*sweep).stderr
    for change in ['layouts[0].region={"min":[0,0],"max":[1,1]}',
                   'bounds={"min":[-1,-1],"max":[9,9],"temperature":1}']:
        assert carom(*sweep, "--set", change).stderr == ""


def test_a_body_waits_until_there_is_room(carom):
    # At a speed of 1, each ball clears the place of the next after a diameter.
    _, bodies = carom.simulate("scenario.json", "--set", "layouts[0].rate=100", "--duration", 0.5)
    assert [body["position"][0] for body in bodies.values()] == pytest.approx([0.5, 0.3, 0.1])


def test_a_search_is_led_to_a_sink(carom, scenario):
    carom.write({**scenario, "expect": {"bodies": {"4": {"pocketed": "out"}}}})
    best = table(carom, "search", "scenario.json", "--free", "layouts[0].body.velocity.x=0.5:2.3",
                 "--runs", 60)[0]
    assert float(best["layouts[0].body.velocity.x"]) >= 2.25

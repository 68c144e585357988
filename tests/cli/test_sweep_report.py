"""The columns that `carom sweep --report` and `--only` choose."""
import csv
import io
import json
import os
import re
import subprocess

import pytest

# A ball at speed v meets an equal one at t = 2 / v, and hands its velocity over.
PAIR = {"simulation": {"duration": 4},
        "bodies": [{"id": "=a,\"1\"\\", "position": [0, 0], "velocity": [1, 0]},
                   {"id": "b", "position": [3, 0]}],
        "expect": {"tolerance": 0.01, "bodies": {"b": {"speed": 1}}}}
SPEED = "bodies[0].velocity.speed"


def rows(carom, scenario, *options, status=0):
    path = carom.write(scenario) if isinstance(scenario, dict) else carom.gallery / scenario
    done = carom("sweep", path, "--format", "jsonl", *options, status=status)
    return [json.loads(line) for line in done.stdout.splitlines()]


def reporting(*paths):
    return [word for path in paths for word in ("--report", path)]


def test_the_documented_error_falls_as_the_timestep_does(carom):
    page = (carom.root / "docs/batches.md").read_text(encoding="utf-8")
    command, shown = re.search(r"```sh\n([^`]*expect.error[^`]*)```[^`]*```text\n(.*?)```", page,
                               re.DOTALL).groups()
    path = os.pathsep.join([str(carom.binary.parent), os.environ["PATH"]])
    done = subprocess.run(["sh", "-c", command], env={**os.environ, "PATH": path},
                          capture_output=True, encoding="utf-8")
    assert done.stderr == "" and done.stdout.split()[0] == shown.split()[0]
    got, wanted = ([float(cell) for line in text.split()[1:] for cell in line.split(",")]
                   for text in (done.stdout, shown))
    assert got == pytest.approx(wanted, rel=1e-6)
    assert got[0::2] == [0.3, 0.03, 0.003, 0.0003]
    errors = got[1::2]
    assert [a / b for a, b in zip(errors, errors[1:])] == pytest.approx([10] * 3, rel=0.15)


def test_expect_says_whether_it_held_and_by_how_much_it_missed(carom):
    found = rows(carom, PAIR, "--vary", f"{SPEED}=1.005,1.5",
                 *reporting("expect", "expect.error", "expect.failure"))
    assert [row["expect"] for row in found] == [True, False]
    assert [row["expect.error"] for row in found] == pytest.approx([0.005, 0.5])
    assert [row["expect.failure"] for row in found] == [
        None, 'expect: t = 4, body "b", speed: expected 1, got 1.5']


def test_expect_is_read_only_if_it_is_reported_and_may_be_varied(carom):
    assert rows(carom, {**PAIR, "expect": {"nonsense": 1}})[0]["error"] is None
    found = rows(carom, PAIR, "--vary", "expect.bodies.b.speed=1,2", *reporting("expect"))
    assert [row["expect"] for row in found] == [True, False]
    carom.write('{}\n{"bodies.b.id": "c"}\n{"expect": {}}\n', "lines")
    found = rows(carom, PAIR, "--inputs", "lines", *reporting("expect"), status=3)
    assert [row["expect"] for row in found] == [True, None, None]
    assert 'no body "b"' in found[1]["error"]


@pytest.mark.parametrize("scenario", [PAIR, "pool/nine-ball-break.json"])
def test_the_log_is_that_of_run_in_either_format(carom, scenario):
    path = carom.write(scenario) if scenario == PAIR else carom.gallery / scenario
    log = json.loads(carom("run", path, "--collisions", "-", "--format", "json").stdout)
    options = ["--vary", "simulation.duration=0,rest,0" if scenario != PAIR else
               "simulation.duration=0,4,0", "--report", "log", "--jobs", 1]
    assert log and [row["log"] for row in rows(carom, scenario, *options)] == [[], log, []]
    table = carom("sweep", path, *options).stdout
    assert [json.loads(row["log"]) for row in csv.DictReader(io.StringIO(table))] == [[], log, []]
    assert carom("merge", "-", stdin=table).stdout == table


def test_a_log_too_long_for_a_cell_fails_its_run(carom):
    scenario = {"simulation": {"duration": 1e6}, "bounds": {"min": [0, 0], "max": [2, 2]},
                "bodies": [{"position": [1, 1], "velocity": [1, 0]}]}
    [row] = rows(carom, scenario, "--report", "log", status=3)
    assert row["log"] is None and "--collisions" in row["error"]


def test_every_path_of_the_summary_can_be_reported(carom):
    summary, _ = carom.simulate(carom.gallery / "pool/bank-shot.json")
    [row] = rows(carom, "pool/bank-shot.json", "--only", *reporting(*summary))

    def flat(path, value):
        if isinstance(value, list) and value and not isinstance(value[0], str):
            value = dict(zip("xyz", value))
        if not isinstance(value, dict):
            return {path[1:]: value}
        return {name: part for key in value
                for name, part in flat(f"{path}.{key}", value[key]).items()}
    assert row["shot.first_hit"] == "5" and row["shot.pocketed"] == ["5"] and "energy.error" in row
    assert row == {"run": 0, **flat("", summary), "error": None, "runs": 1, "sweep": row["sweep"]}


def test_only_keeps_what_was_asked_for_and_still_merges(carom):
    options = [carom.write(PAIR), "--vary", "drag=0,-1", "--only",
               *reporting("summary.momentum.final.x", "collisions", "collisions[0].t")]
    whole = carom("sweep", *options, status=3).stdout
    assert whole.startswith("run,drag,momentum.final.x,collisions,collisions[0].t,error,"
                            "runs,sweep\n0,0,1,1,2,,2,")
    for index, status in enumerate([0, 3]):
        carom("sweep", *options, "--shard", f"{index}/2", "-o", f"{index}.csv", status=status)
    assert carom("merge", "0.csv", "1.csv").stdout == whole
    assert carom("sweep", *options, "--seeds", 2, status=3).stdout.startswith("run,drag,seed,")


def test_a_value_that_only_some_runs_have_is_blank_in_the_others(carom):
    found = rows(carom, PAIR, "--vary", "simulation.solver=event,step", "--report", "braked_bodies")
    assert [row["braked_bodies"] for row in found] == [None, 0]


@pytest.mark.parametrize("expect, options, message", [
    (None, "--report expect", "no such block"),
    ({"bodies": {"c": {"speed": 1}}}, "--report expect", 'no body "c"'),
    ({}, "--report expect.eror", 'did you mean "error"'),
    ({}, "--report shot", "no strike"),
    ({}, "--report pressure --vary drag=0,1", "no such value"),
    ({}, "--report energy.eror", 'did you mean "error"'),
    ({}, "--report enrgy", 'did you mean "energy"'),
    ({}, "--report momentum.final.z", 'no "z"'),
    ({}, "--report log.t", "no such part"),
    ({}, "--only", "needs --report")])
def test_what_cannot_be_reported_is_refused_before_any_run(carom, expect, options, message):
    done = carom("sweep", carom.write({**PAIR, "expect": expect}), *options.split(), status=2)
    assert message in done.stderr and done.stdout == ""

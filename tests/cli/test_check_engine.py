"""`carom check --engine`: another engine is held against carom."""
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import pytest

PAIR = {"simulation": {"duration": 1, "sample_interval": 0.25},
        "bodies": [{"id": "a", "position": [0, 0], "velocity": [1, 0]},
                   {"id": "b", "position": [0, 5]}]}
DRIFT = """import json, sys
scenario = json.load(sys.stdin)
print("t,id,x,y")
for t in {times}:
    for body in scenario["bodies"]:
        (x, y), (vx, vy) = body["position"], body["velocity"]
        print(t, body["id"], x + {pace} * vx * t, y + vy * t, sep=",")
"""
# Leaves a child behind, says who it is, and hangs.
HANG = "sleep 600 & echo $! > child.tmp; mv child.tmp child; wait"


def python(carom, source):
    return shlex.join([sys.executable, str(carom.write(source, "my engine.py"))])


def check(carom, engine, *options, status=0):
    return carom("check", carom.write(PAIR).name, "--engine", engine, *options, status=status)


def drift(carom, times=(0, 0.25, 0.5, 0.75, 1), pace=1):
    return python(carom, DRIFT.format(times=times, pace=pace))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_ended(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] in ("", "Z")


def test_the_documented_command_catches_the_naive_engine(carom):
    page = (carom.root / "docs/regression.md").read_text(encoding="utf-8")
    command, shown = re.search(r"```sh\n([^`]*naive.py[^`]*)```\n\n```text\n(.*?)```", page,
                               re.DOTALL).groups()
    path = os.pathsep.join([str(carom.binary.parent), os.environ["PATH"]])
    done = subprocess.run(["sh", "-c", command], cwd=carom.root, env={**os.environ, "PATH": path},
                          capture_output=True, encoding="utf-8")

    def to_six_digits(text):
        return re.sub(r"\d\.\d{7,}", lambda number: f"{float(number[0]):.6g}", text)
    assert (done.returncode, to_six_digits(done.stdout)) == (1, to_six_digits(shown))
    assert 'first divergence: t = 2, body "left", vx: expected -0.288675' in done.stdout


def test_the_engine_gets_a_scenario_with_nothing_left_to_work_out(carom):
    carom.write({"simulation": {"timestep": 0.5},
                 "defaults": {"restitution": 0.5, "shape": {"type": "box", "size": [1, 2]}},
                 "bounds": {"min": [-9, -9], "max": [9, 9]},
                 "layouts": [{"type": "row", "count": 2, "start": [0, 0], "gap": 1,
                              "body": {"density": 3, "velocity": {"speed": 2, "angle_deg": 90}}}],
                 "expect": {"summary": {"bodies": 2}}})
    carom("check", "scenario.json", "--engine", "tee flat.json", "--set", "drag=0.25", status=1)
    flat = json.loads((carom.folder / "flat.json").read_text())
    assert not {"layouts", "defaults", "expect"} & set(flat)
    assert [flat[key] for key in ["dimensions", "gravity", "drag", "walls", "actions"]] == [
        2, [0, 0], 0.25, [], []]
    assert flat["bounds"]["periodic"] == [False, False]
    assert flat["simulation"].items() >= {"solver": "step", "duration": 10, "start_time": 0,
                                          "sample_interval": 0.5, "sleep": True}.items()
    assert len(flat["bodies"]) == 2
    assert flat["bodies"][0].items() >= {
        "id": "1", "position": [0, 0], "velocity": [0, 2], "spin": 0, "angle_deg": 0, "mass": 6,
        "shape": {"type": "box", "size": [1, 2]}, "static": False, "restitution": 0.5,
        "friction": 0}.items()


@pytest.mark.parametrize("name", ["pool/two-shots", "pool/nine-ball-break", "random-gas"])
def test_flattening_changes_no_bit_of_a_run_of_balls(carom, name):
    scenario = carom.gallery / f"{name}.json"
    options = ["--sample-interval", 5, "--seed", 3]
    carom("check", scenario, "--engine", "tee flat.json", *options, status=1)
    assert carom("run", "flat.json").stdout == carom("run", scenario, *options).stdout


def test_every_action_of_the_start_is_kept(carom):
    sets = [{"type": "set", "body": body, "velocity": [0, 2]} for body in "ab"]
    carom("check", carom.write({**PAIR, "actions": sets}), "--engine", "tee flat.json", status=1)
    actions = json.loads((carom.folder / "flat.json").read_text())["actions"]
    assert actions == [{**action, "at": 0} for action in sets]


@pytest.mark.parametrize("table", ["csv", "jsonl", "xyz"])
def test_carom_passes_as_its_own_engine(carom, table):
    engine = f"{shlex.quote(str(carom.binary))} run - --format {table}"
    done = carom("check", carom.gallery / "rigid/dice.json", carom.gallery / "pool/masse.json",
                 "--engine", engine, "--duration", 0.2, "--abs", 0, "--rel", 0)
    assert "63 rows of x, y, z, vx, vy, vz, wx, wy, wz, qw" in done.stdout


def test_the_comparison_can_be_loosened_and_narrowed(carom):
    assert "(engine: 10 rows of x, y)" in check(carom, drift(carom)).stdout
    slow = drift(carom, pace=0.99)
    assert 't = 0.25, body "a", x: expected 0.25, got 0.2475' in check(carom, slow, status=1).stdout
    check(carom, slow, "--abs", "position=0.011", "--abs", "spin=1")
    check(carom, slow, "--abs", 0.006, "--until", 0.5)
    check(carom, slow, "--fields", "y")

    coarse = drift(carom, times=(0, 0.1, 0.5, 1))
    check(carom, coarse, status=1)
    assert "6 rows" in check(carom, coarse, "--common-times").stdout
    for times in [(0,), (0, 0.25, 0.5)]:
        done = check(carom, drift(carom, times), "--common-times", status=1)
        assert "but the run goes on to 1" in done.stdout


@pytest.mark.parametrize("engine, message", [
    ("sh -c 'echo out of cheese >&2; exit 7'", "exited with status 7\n| out of cheese"),
    ("sh -c 'kill -SEGV $$'", "crashed with signal 11"),
    ("true", "printed nothing"),
    ("echo hello", "not a trajectory to compare: engine: found no header"),
    ("printf 't,id,x,y\\n0,a,0,zero\\n'", 'engine:2: y: expected a number, not "zero"'),
    ("printf 't,id,x,y\\n0,a,0,nan\\n'", "y: expected 0, got nan"),
    ("printf 't,id,x,y\\n'", "expected, but missing"),
    ("printf 't,id,mass\\n0,a,1\\n'", "no column x"),
    ("printf '\\377\\000\\001\\033[2J'", "not a trajectory to compare"),
    ("cat", "not a trajectory to compare"),
    ("yes", "was stopped after it had printed 64 MiB")])
def test_a_broken_engine_is_a_clear_failure(carom, engine, message):
    done = check(carom, engine, "--junit", "report.xml", status=1)
    assert done.stdout.startswith("FAIL    scenario.json\n") and "\033" not in done.stdout
    failure = ElementTree.parse(carom.folder / "report.xml").find("testsuite/testcase/failure")
    assert message in failure.text and message.splitlines()[0] in failure.get("message")


def test_a_hang_fails_and_leaves_no_process(carom):
    done = check(carom, shlex.join(["sh", "-c", HANG]), "--timeout", 2, status=1)
    assert "timed out after 2 s" in done.stdout
    wait_until(lambda: has_ended((carom.folder / "child").read_text().strip()))


def test_ending_carom_ends_the_engine(carom):
    command = [carom.binary, "check", carom.write(PAIR), "--engine", shlex.join(["sh", "-c", HANG])]
    with subprocess.Popen(command, cwd=carom.folder) as process:
        wait_until((carom.folder / "child").exists)
        process.terminate()
    assert process.returncode == -signal.SIGTERM
    wait_until(lambda: has_ended((carom.folder / "child").read_text().strip()))


def test_one_failure_spoils_no_other_scenario_and_names_stay_text(carom):
    name = "$(touch made);`touch made`"
    carom.write({**PAIR, "name": name}, f"folder/{name}.json")
    carom.write({"bodies": [{"position": [0, 0, 0]}]}, "folder/solid.json")
    carom.write("{", "folder/unreadable.json")
    done = carom("check", "folder", "--engine", drift(carom), status=2)
    assert done.stdout.endswith("3 scenarios: 1 passed, 1 failed, 1 invalid\n")
    assert "| ValueError" in done.stdout and not (carom.folder / "made").exists()


@pytest.mark.parametrize("options, message", [
    (["--engine", "./missing"], 'cannot start "./missing"'),
    (["--engine", "true | true"], "no shell runs the command"),
    (["--engine", "echo $(true)"], "no shell runs the command"),
    (["--engine", "echo 'a"], "never closed"),
    (["--engine", " "], "empty"),
    (["--engine", "true", "--update"], "cannot go with --engine"),
    (["--engine", "true", "--timeout", 0], "must be positive"),
    (["--engine", "true", "--abs", "postion=1"], 'did you mean "position"'),
    (["--until", 1], "is for --engine")])
def test_bad_usage_is_status_2(carom, options, message):
    done = carom("check", carom.write(PAIR), *options, status=2)
    assert message in done.stdout + done.stderr

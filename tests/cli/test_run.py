"""`carom run`: its outputs and their options, on a collision that can be worked out by hand."""
import csv
import io
import json
import os
import pty
import subprocess

import pytest

# The cue closes a gap of 1 at speed 2, so at t = 0.5 it stops and the target leaves.
HEAD_ON = {
    "name": "head-on",
    "simulation": {"duration": 1.2, "timestep": 0.4},
    "bodies": [{"id": "cue", "position": [0, 0], "velocity": [2, 0]},
               {"id": "target", "position": [2, 0]},
               {"id": "far", "position": [0, 5]}],
}
AWKWARD_IDS = ['=1+1', '+x', '-2', '@a', "'=q", "'plain", 'a,b', 'say "hi"', 'semi;=1', ' pad ',
               'two\nlines', 'cr\rlf\r\n', '\ttab', '#hash', '球 ü 🎱', '</script>&', 'back\\slash']


def rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def run(carom, *options, scenario=HEAD_ON, **keywords):
    return carom("run", carom.write(scenario), *options, **keywords)


def test_the_trajectory_goes_to_standard_output_as_csv(carom):
    done = run(carom, "--bodies", "target,cue", "--duration", "0.75", "--dt", "1/4")
    assert done.stderr == ""
    assert done.stdout == ("t,id,x,y,vx,vy\n"
                           "0,cue,0,0,2,0\n0,target,2,0,0,0\n"
                           "0.25,cue,0.5,0,2,0\n0.25,target,2,0,0,0\n"
                           "0.5,cue,1,0,0,0\n0.5,target,2,0,2,0\n"
                           "0.75,cue,1,0,0,0\n0.75,target,2.5,0,2,0\n")


def test_frame_times_read_as_typed_and_end_with_the_run(carom):
    done = run(carom, "--bodies", "far", "--sample-interval", "0.1", "--duration", "0.35")
    assert [row["t"] for row in rows(done.stdout)] == ["0", "0.1", "0.2", "0.3", "0.35"]
    done = run(carom, "--bodies", "far", "--sample-interval", "0.0005", "--duration", "0.001")
    assert [row["t"] for row in rows(done.stdout)] == ["0", "0.0005", "0.001"]


def test_the_log_totals_and_summary(carom):
    done = run(carom, "--collisions", "log.csv", "--totals", "totals.csv", "--summary", "-")
    assert (carom.folder / "log.csv").read_text() == (
        "t,impact,kind,a,b,x,y,nx,ny,approach_speed,impulse\n0.5,1,body,cue,target,1.5,0,1,0,2,2\n")
    assert (carom.folder / "totals.csv").read_text() == (
        "t,kinetic,potential,energy,px,py,collisions\n"
        "0,2,0,2,2,0,0\n0.4,2,0,2,2,0,0\n0.8,2,0,2,2,0,1\n1.2,2,0,2,2,0,1\n")
    summary = json.loads(done.stdout)
    assert len(bytes.fromhex(summary.pop("digest"))) == 8
    assert summary == {
        "version": 1, "name": "head-on", "solver": "event", "impact": "simultaneous", "bodies": 3,
        "time": 1.2, "stopped": "duration", "collisions": 1, "capped_impacts": 0, "max_overlap": 0,
        "energy": {"initial": 2, "final": 2, "work": 0, "lost": 0, "error": 0},
        "momentum": {"initial": [2, 0], "final": [2, 0]},
        "angular_momentum": {"initial": 0, "final": 0}}


@pytest.mark.parametrize("output", ["--trajectory", "--collisions", "--totals"])
def test_every_format_holds_the_same_rows(carom, output):
    for name in ["out.csv", "out.JSON", "out.jsonl"]:
        run(carom, output, name)
    array = json.loads((carom.folder / "out.JSON").read_text())
    lines = (carom.folder / "out.jsonl").read_text()
    assert array == [json.loads(line) for line in lines.splitlines()]
    as_text = [{key: str(value) for key, value in row.items()} for row in array]
    assert as_text == rows((carom.folder / "out.csv").read_text())
    run(carom, output, "forced.csv", "--format", "jsonl")
    assert (carom.folder / "forced.csv").read_text() == lines


def test_a_log_without_collisions_is_still_a_table(carom):
    quiet = ["--duration", "0.1", "--collisions", "-"]
    assert json.loads(run(carom, *quiet, "--format", "json").stdout) == []
    assert run(carom, *quiet).stdout.count("\n") == 1


def test_fields_come_in_the_order_asked_for(carom):
    scenario = {"simulation": {"duration": 1, "timestep": 1},
                "bounds": {"min": [0, 0], "max": [4, 4], "periodic": True},
                "bodies": [{"position": [1, 1], "velocity": [8, -2], "spin": 0.5, "mass": 3}]}
    fields = "state,mass,radius,unwrapped,position,spin,orientation"
    lines = run(carom, "--fields", fields, scenario=scenario).stdout.splitlines()
    assert lines[0] == "t,id,state,mass,radius,xu,yu,x,y,omega,angle"
    assert lines[2].split(",")[:3] == ["1", "b0", "moving"]
    assert [float(cell) for cell in lines[2].split(",")[3:]] == pytest.approx(
        [3, 0.5, 9, -1, 1, 3, 0.5, 0.5])


@pytest.mark.parametrize("scenario, header", [
    ({"bodies": [{"position": [0, 0, 0]}]}, "t,id,x,y,z,vx,vy,vz"),
    ({"table": "pool-9ft", "bodies": [{"position": [1, 0.5]}]}, "t,id,x,y,z,vx,vy,vz,wx,wy,wz"),
    ({"bodies": [{"position": [0, 0], "shape": {"type": "box", "size": [1, 1]}}]},
     "t,id,x,y,vx,vy,omega,angle"),
    ({"bodies": [{"position": [0, 0, 0], "shape": {"type": "box", "size": [1, 1, 1]}}]},
     "t,id,x,y,z,vx,vy,vz,wx,wy,wz,qw,qx,qy,qz"),
])
def test_the_default_columns_suit_the_scene(carom, scenario, header):
    assert run(carom, "--duration", "0.01", scenario=scenario).stdout.split("\n")[0] == header


def test_frames_at_collisions_add_the_corners_once(carom):
    plain = rows(run(carom).stdout)
    cornered = rows(run(carom, "--frames-at-collisions").stdout)
    assert [row for row in cornered if row["t"] != "0.5"] == plain
    assert [list(row.values()) for row in cornered[6:8]] == [
        ["0.5", "cue", "1", "0", "0", "0"], ["0.5", "target", "2", "0", "2", "0"]]
    on_a_frame = run(carom, "--dt", "0.25", "--frames-at-collisions")
    assert on_a_frame.stdout == run(carom, "--dt", "0.25").stdout


def test_bodies_narrow_the_log(carom):
    assert len(rows(run(carom, "--collisions", "-", "--bodies", "target").stdout)) == 1
    assert rows(run(carom, "--collisions", "-", "--bodies", "far").stdout) == []


def test_ids_stay_text_and_come_back(carom):
    scenario = {"simulation": {"duration": 1, "timestep": 1},
                "bodies": [{"id": name, "position": [2 * place, 0]}
                           for place, name in enumerate(AWKWARD_IDS)]}
    run(carom, "--trajectory", "out.csv", scenario=scenario)
    run(carom, "--trajectory", "out.json", scenario=scenario)
    cells = [row["id"] for row in rows((carom.folder / "out.csv").read_bytes().decode())]
    assert cells[:7] == ["'=1+1", "'+x", "'-2", "'@a", "''=q", "'plain", "a,b"]
    assert not any(cell.startswith(tuple("=+-@\t\r")) for cell in cells)
    assert [row["id"] for row in json.loads((carom.folder / "out.json").read_bytes())] == (
        2 * AWKWARD_IDS)
    carom("diff", "out.csv", "out.json")
    _, bodies = carom.simulate({"layouts": [{"type": "file", "path": "out.csv"}]})
    assert list(bodies) == AWKWARD_IDS
    assert len(rows(run(carom, "--bodies", '"a,b",=1+1', scenario=scenario).stdout)) == 4


def test_extended_xyz(carom):
    scenario = {"simulation": {"duration": 0.5, "timestep": 1},
                "bounds": {"min": [-1, 0], "max": [4, 4], "periodic": [True, False]},
                "bodies": [{"id": "my ball", "position": [1, 1], "velocity": [2, 0]}]}
    assert run(carom, "--format", "xyz", scenario=scenario).stdout.splitlines()[3:] == [
        "1",
        'Lattice="5 0 0 0 4 0 0 0 1" Origin="-1 0 -0.5" '
        'Properties=species:S:1:pos:R:3:velo:R:3:radius:R:1:id:I:1:name:S:1 '
        'dimensions=2 pbc="T F F" Time=0.5',
        "X 2 1 0 2 0 0 0.5 1 my%20ball"]


@pytest.mark.external
def test_ase_reads_extended_xyz_with_every_field(carom):
    import ase.io
    run(carom, "--trajectory", "out.xyz", "--frames-at-collisions",
        "--fields", "velocity,spin,orientation,unwrapped,radius,mass,state")
    frames = ase.io.read(carom.folder / "out.xyz", index=":")
    assert [frame.info["Time"] for frame in frames] == [0, 0.4, 0.5, 0.8, 1.2]
    assert frames[2].positions.tolist() == [[1, 0, 0], [2, 0, 0], [0, 5, 0]]
    assert frames[2].arrays["velo"][1].tolist() == [2, 0, 0]
    assert frames[2].arrays["orientation"][0].tolist() == [0, 0, 0, 1]
    assert list(frames[2].arrays["name"]) == ["cue", "target", "far"]
    assert not frames[2].pbc.any()


def test_an_option_beats_set_which_beats_the_file(carom):
    def end(*options):
        return carom.simulate(HEAD_ON, *options)[0]["time"]

    assert end("--set", "simulation.duration=2") == 2
    assert end("--duration", "3", "--set", "simulation.duration=2") == 3
    summary, _ = carom.simulate(HEAD_ON, "--solver", "step", "--impact", "sequential",
                                "--max-iterations", "9", "--seed", "7", "--threads", "2")
    assert (summary["solver"], summary["impact"]) == ("step", "sequential")


def test_watching_changes_nothing(carom):
    gas = carom.gallery / "random-gas.json"
    alone = carom("run", gas, "--duration", "1", "--summary", "-")
    watched = carom("run", "-", "--duration", "1", "--summary", "-", "--verify", "--stats",
                    "--trajectory", "a.xyz", "--collisions", "b.csv", "--totals", "c.json",
                    stdin=gas.read_text(encoding="utf-8"), env={"LC_ALL": "de_DE.UTF-8"})
    assert watched.stdout == alone.stdout
    assert alone.stderr == "" and "solver" in watched.stderr


def test_capped_impacts_are_warned_of_once_unless_quiet(carom):
    cradle = [carom.gallery / "newtons-cradle.json", "--max-iterations", "1", "--summary", "-"]
    assert carom("run", *cradle).stderr.count("--max-iterations") == 1
    assert carom("run", *cradle, "--quiet").stderr == ""


@pytest.mark.parametrize("idle", [["--fields", "spin"], ["--bodies", "cue"], ["--format", "csv"]])
def test_an_option_with_no_effect_is_warned_of(carom, idle):
    assert f"{idle[0]} has no effect" in run(carom, "--summary", "-", *idle).stderr


@pytest.mark.parametrize("options, message", [
    (["--fields", "velocty"], 'did you mean "velocity"'),
    (["--fields", "position,"], "empty item"),
    (["--bodies", "nobody"], 'no body has the id "nobody"'),
    (["--format", "yaml"], "csv, json, jsonl or xyz"),
    (["--collisions", "log.xyz"], "only a trajectory"),
    (["--dt", "nan"], "--timestep"),
    (["--dt", "-1"], "--timestep"),
    (["--threads", "0"], "--threads"),
])
def test_bad_options_write_nothing(carom, options, message):
    done = run(carom, *options, status=2)
    assert message in done.stderr and done.stdout == ""
    assert os.listdir(carom.folder) == ["scenario.json"]


def test_a_shot_tells_a_terminal_what_dropped(carom):
    shot = carom.write({"table": "pool-7ft",
                        "bodies": [{"id": "9", "position": [0.9906, 0.4], "velocity": [0, -1]}]})
    screen, terminal = pty.openpty()
    subprocess.run([carom.binary, "run", shot], stdout=subprocess.DEVNULL, stderr=terminal,
                   check=True)
    os.close(terminal)
    assert os.read(screen, 1000) == b"carom: pocketed 9\r\n"
    os.close(screen)


def test_a_long_run_shows_progress_on_a_terminal(carom):
    screen, terminal = pty.openpty()
    command = [carom.binary, "run", carom.gallery / "random-gas.json", "--duration", "1e7",
               "--summary", carom.folder / "summary.json"]
    with subprocess.Popen(command, stderr=terminal) as process:
        os.close(terminal)
        try:
            shown = os.read(screen, 1000).decode()
        finally:
            process.kill()
            os.close(screen)
    assert shown.startswith("\r[") and "% " in shown and " left" in shown

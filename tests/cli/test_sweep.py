"""carom sweep and carom merge."""
import csv
import fcntl
import io
import json
import resource
import select
import statistics
import subprocess
import time

import pytest

# A ball at speed v meets an equal one at t = 2 / v, and hands its velocity over.
PAIR = {"simulation": {"duration": 4},
        "bodies": [{"id": "a", "position": [0, 0], "velocity": [1, 0]},
                   {"id": "b", "position": [3, 0]}]}
GAS = {"simulation": {"duration": 2, "seed": 10}, "bounds": {"min": [0, 0], "max": [6, 6]},
       "layouts": [{"type": "random", "count": 5, "temperature": 1}]}
SPEED = "bodies.a.velocity.speed"
STUDY = ["--vary", "layouts[0].temperature=1:4:1", "--seeds", 5, "--report", "bodies.*.position"]


def sweep(carom, scene, *options, **keywords):
    carom.write(scene, "s.json")
    return carom("sweep", "s.json", *options, **keywords)


def rows_of(done):
    return list(csv.DictReader(io.StringIO(done.stdout)))


def column(done, name):
    return [row[name] for row in rows_of(done)]


def test_a_grid_counts_like_digits(carom):
    rows = rows_of(sweep(carom, PAIR, "--vary", f"{SPEED}=1,2", "--vary", "drag=0,1/4",
                         "--seeds", 2))
    assert [(row["run"], row[SPEED], row["drag"], row["seed"]) for row in rows] == [
        (str(run), "12"[run // 4], ["0", "0.25"][run // 2 % 2], "12"[run % 2]) for run in range(8)]


@pytest.mark.parametrize("values, expected", [
    ("0:0.3:0.1", "0 0.1 0.2 0.3"), ("0:1:0.4", "0 0.4 0.8"), ("0.1:-0.2:-0.1", "0.1 0 -0.1 -0.2"),
    ("1:3", "1 2 3"), ("5:5:1", "5"), ("0:1/2:1/4", "0 0.25 0.5"), (" -1, 2 ", "-1 2")])
def test_values_read_as_typed(carom, values, expected):
    path = "bodies.a.velocity.y"
    assert column(sweep(carom, PAIR, "--vary", f"{path}={values}"), path) == expected.split()


def test_a_list_may_hold_vectors_and_words(carom):
    done = sweep(carom, PAIR, "--vary", "bodies.a.velocity=[1,0],[2,0]", "--format", "jsonl",
                 "--vary", "simulation.impact=sequential,hertz")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(row["bodies.a.velocity"], row["impact"], row["energy.initial"]) for row in rows] == [
        ([1, 0], "sequential", 0.5), ([1, 0], "hertz", 0.5),
        ([2, 0], "sequential", 2), ([2, 0], "hertz", 2)]


def test_draws_follow_their_laws_and_the_seed(carom):
    options = ["--vary", f"{SPEED}=uniform(1,3)", "--vary", "bodies.b.mass=normal(10, 1)",
               "--samples", 600]
    done = sweep(carom, PAIR, *options)
    speeds, masses = ([float(v) for v in column(done, path)] for path in (SPEED, "bodies.b.mass"))
    assert 1 <= min(speeds) < 1.05 and 2.95 < max(speeds) < 3
    assert statistics.mean(masses) == pytest.approx(10, abs=0.2)
    assert statistics.stdev(masses) == pytest.approx(1, abs=0.15)
    assert abs(statistics.correlation(speeds, masses)) < 0.2
    first = column(done, SPEED)[:3]
    assert column(sweep(carom, PAIR, *options[:-1], 3), SPEED) == first
    assert column(sweep(carom, PAIR, *options[:-1], 3, "--seed", 2), SPEED) != first


def test_reports_match_the_closed_form(carom):
    reports = ["bodies.*.position", "bodies[1].speed", "bodies.b.pocketed", "first_collision",
               "collisions[1].t", "last_collision.impulse", "energy.final"]
    missed, hit = rows_of(sweep(carom, PAIR, "--vary", f"{SPEED}=0.25,2",
                                *(f"--report={path}" for path in reports)))
    assert (missed["bodies.a.position.x"], missed["first_collision.t"]) == ("1", "")
    expected = {"bodies.a.position.x": "2", "bodies.b.position.x": "9", "bodies.b.speed": "2",
                "bodies.b.pocketed": "false", "first_collision.t": "1", "first_collision.b": "b",
                "collisions[1].t": "", "last_collision.impulse": "2", "collisions": "1"}
    assert {name: hit[name] for name in expected} == expected


@pytest.mark.threaded
def test_jobs_change_nothing_and_run_reproduces_a_row(carom):
    done = sweep(carom, GAS, *STUDY, "--jobs", 1)
    assert sweep(carom, GAS, *STUDY, "--jobs", 7).stdout == done.stdout
    rows = rows_of(done)
    assert len({row["digest"] for row in rows}) == 20
    for row in rows[::7]:
        summary, _ = carom.simulate("s.json", "--seed", row["seed"], "--set",
                                    "layouts[0].temperature=" + row["layouts[0].temperature"])
        assert summary["digest"] == row["digest"]


def test_one_solver_serves_the_whole_sweep(carom):
    falling = {**PAIR, "gravity": [0, -1], "simulation": {"duration": 0.1}}
    for values, solver in [("1,0.5", "step"), ("1,1", "event")]:
        done = sweep(carom, falling, "--vary", f"defaults.restitution={values}")
        assert column(done, "solver") == [solver] * 2
    done = sweep(carom, falling, "--vary", "simulation.solver=event,step")
    assert column(done, "solver") == ["event", "step"]


def test_a_failed_run_gets_a_row_and_the_rest_go_on(carom):
    done = sweep(carom, PAIR, "--vary", "bodies.a.mass=-1,2,heavy,3", "-o", "out.csv", status=3)
    assert "2 of 4 runs failed" in done.stderr
    with open(carom.folder / "out.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [bool(row["digest"]) for row in rows] == [False, True, False, True]
    assert rows[0]["error"] == "bodies[0].mass: must be positive, not -1"
    assert "2 of 4" in carom("sweep", "s.json", "--vary", "bodies.a.mass=-1,2,heavy,3", "-o",
                             "out.csv", "--resume", status=3).stderr


def test_each_run_can_keep_its_files(carom):
    sweep(carom, PAIR, "--vary", f"{SPEED}=1,2", "--trajectory", "runs/{run}/t.csv", "--verify",
          "--collisions", "log-{run}.jsonl", "--fields", "position", "--format", "jsonl")
    alone = carom("run", "s.json", "--set", f"{SPEED}=2", "--fields", "position").stdout
    assert (carom.folder / "runs/1/t.csv").read_text() == alone
    assert json.loads((carom.folder / "log-0.jsonl").read_text())["t"] == 2


@pytest.mark.parametrize("options, message", [
    ("--vary dragg=1,2", 'did you mean "drag"?'),
    ("--vary bodies.nobody.mass=1,2", "nobody"),
    ("--vary drag=0:1:0", "never reaches"),
    ("--vary drag=1:0:1", "never reaches"),
    ("--vary drag=0:1:x", "FIRST:LAST:STEP"),
    ("--vary drag=1,,2", "a value is missing"),
    ("--vary drag=0 --vary drag=1", "varied twice"),
    ("--vary drag=uniform(0,1)", "needs --samples"),
    ("--vary drag=gauss(0,1) --samples 2", "a draw is uniform"),
    ("--samples 2", "nothing is drawn"),
    ("--vary drag=0:1:1e-9 --seeds 10000", "more runs than the limit"),
    ("--report bodies.1.postion", 'did you mean "position"?'),
    ("--report bodies.9.position", 'no body "9"'),
    ("--shard 2/2", "from 0 to N - 1"),
    ("--resume", "needs -o FILE"),
    ("--trajectory t.csv", "put {run} in the name"),
    ("-o s.json --format csv", "the scenario"),
    ("-o out.xyz", "csv or jsonl"),
])
def test_bad_usage_is_refused_before_any_run(carom, options, message):
    done = sweep(carom, GAS, *options.split(), status=2)
    assert message in done.stderr and done.stdout == ""
    assert [path.name for path in carom.folder.iterdir()] == ["s.json"]


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.threaded
def test_inputs_are_a_conversation(carom, jobs):
    command = [carom.binary, "sweep", carom.write(PAIR), "--inputs", "-", "--format", "jsonl",
               "--report", "bodies.b.speed", "--jobs", str(jobs)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL, text=True, bufsize=1) as process:
        def ask(line):
            process.stdin.write(line + "\n")
            assert select.select([process.stdout], [], [], 60)[0], "no answer"
            return json.loads(process.stdout.readline())

        speed = ask("{}")["bodies.b.speed"]
        for run in range(1, 30):
            answer = ask(json.dumps({SPEED: speed + 1}))
            assert answer["run"] == run
            speed = answer["bodies.b.speed"]
        assert speed == 30
        assert "line 31" in ask("{oops")["error"]
        assert ask('{"bodies": [{"id": "b", "position": [0, 0]}]}')["bodies.b.speed"] == 0
        process.stdin.close()
        assert process.wait() == 3


def test_csv_keeps_inputs_that_the_first_line_lacked(carom):
    lines = '\ufeff{"drag": 1, "name": "=a,\\nb"}\r\n\r\n{"bodies.a.mass": 2}'
    rows = rows_of(sweep(carom, PAIR, "--inputs", "-", "--seeds", 2, stdin=lines))
    assert [(row["drag"], row["name"], row["other_inputs"]) for row in rows] == (
        [("1", "'=a,\nb", "")] * 2 + [("", "", '{"bodies.a.mass": 2}')] * 2)


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_resume_completes_a_file_cut_anywhere(carom, name):
    options = ["--vary", 'name="é,\\n\\"x",plain', "--seeds", 2, "-o", name]
    sweep(carom, GAS, *options)
    result, partial = carom.folder / name, carom.folder / (name + ".partial")
    whole = result.read_bytes()
    odd = whole.index("é".encode())
    for cut in [0, 9, odd + 1, odd + 4, len(whole) // 2, len(whole) - 1, len(whole)]:
        result.unlink()
        partial.write_bytes(whole[:cut])
        carom("sweep", "s.json", *options, "--resume")
        assert result.read_bytes() == whole and not partial.exists()


def test_resume_completes_a_killed_sweep(carom):
    lines = [json.dumps({SPEED: speed}) + "\n" for speed in range(1, 7)]
    options = ["--inputs", "-", "-o", "out.csv"]
    whole = sweep(carom, PAIR, *options[:2], stdin="".join(lines)).stdout
    partial = carom.folder / "out.csv.partial"
    with subprocess.Popen([carom.binary, "sweep", "s.json", *options], cwd=carom.folder,
                          stdin=subprocess.PIPE, text=True, bufsize=1) as process:
        process.stdin.write("".join(lines[:3]))
        deadline = time.monotonic() + 60
        while not partial.exists() or partial.read_text().count("\n") < 4:
            assert time.monotonic() < deadline
            time.sleep(0.01)
        process.kill()
    assert not (carom.folder / "out.csv").exists()
    assert "add --resume" in carom("sweep", "s.json", *options, stdin=lines[0], status=2).stderr
    carom("sweep", "s.json", *options, "--resume", stdin="".join(lines[1:]), status=2)
    carom("sweep", "s.json", *options, "--resume", stdin="".join(lines))
    assert (carom.folder / "out.csv").read_text() == whole


def test_a_full_disk_leaves_a_file_to_resume(carom):
    whole = sweep(carom, GAS, *STUDY).stdout
    done = subprocess.run([carom.binary, "sweep", "s.json", *map(str, STUDY), "-o", "out.csv"],
                          cwd=carom.folder, capture_output=True,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)))
    assert done.returncode == 3 and b"--resume" in done.stderr
    carom("sweep", "s.json", *STUDY, "-o", "out.csv", "--resume")
    assert (carom.folder / "out.csv").read_text() == whole


@pytest.mark.parametrize("name", ["out.csv.partial", "out.csv"])
@pytest.mark.parametrize("change", [["--set", "defaults.mass=2"], ["--shard", "1/2"],
                                    ["--report", "first_collision"], ["--format", "jsonl"]])
def test_resume_refuses_another_sweep(carom, name, change):
    kept = "".join(sweep(carom, GAS, *STUDY).stdout.splitlines(True)[:4])
    path = carom.write(kept, name)
    done = carom("sweep", "s.json", *STUDY, *change, "-o", "out.csv", "--resume", status=2)
    assert "different sweep" in done.stderr and path.read_text() == kept
    assert len(list(carom.folder.iterdir())) == 2


def test_two_sweeps_cannot_share_a_file(carom):
    with open(carom.folder / "out.csv.partial", "w") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert "another sweep" in sweep(carom, PAIR, "-o", "out.csv", status=2).stderr


def shards(carom, count, *options, extension="csv"):
    names = [f"{index}.{extension}" for index in range(count)]
    for index, name in enumerate(names):
        sweep(carom, GAS, *options, "--shard", f"{index}/{count}", "-o", name)
    return names


@pytest.mark.parametrize("extension", ["csv", "jsonl"])
@pytest.mark.parametrize("count, options", [
    (3, STUDY), (3, ["--vary", 'name="a\\n1,",b']), (2, ["--inputs", "lines"])])
def test_merge_gives_the_bytes_of_the_unsharded_sweep(carom, extension, count, options):
    carom.write('{"drag": 1}\n{"defaults.mass": 2}\n{"drag": 3}\n', "lines")
    whole = sweep(carom, GAS, *options, "--format", extension).stdout
    names = shards(carom, count, *options, extension=extension)
    assert carom("merge", *reversed(names)).stdout == whole


def test_merge_names_what_is_wrong_and_writes_nothing(carom):
    def errors(*names):
        done = carom("merge", *names, "-o", "all.csv", status=2)
        assert not (carom.folder / "all.csv").exists()
        return done.stderr

    a, b, c = shards(carom, 3, "--seeds", 9)
    assert "3 runs are missing: 2, 5, 8" in errors(a, b)
    assert "3 runs are doubled: 1, 4, 7" in errors(a, b, b, c)
    carom.write((carom.folder / c).read_bytes()[:-5], "cut.csv")
    assert "cut.csv: the last row is cut off" in errors(a, b, "cut.csv")
    assert "1 run is missing: 8" in errors(a, b, "cut.csv")
    sweep(carom, GAS, "--seeds", 9, "--shard", "2/3", "--duration", 1, "-o", "other.csv")
    assert "different sweep" in errors(a, b, "other.csv")
    assert "not a table that carom sweep wrote" in errors(a, "s.json")

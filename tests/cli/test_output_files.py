"""Output files appear whole or not at all, and harm nothing else."""
import json
import os
import resource
import signal
import stat
import subprocess

import pytest

BALL = {"simulation": {"duration": 1, "timestep": 0.5},
        "bodies": [{"id": "a", "position": [0, 0], "velocity": [1, 0]}]}
TRAJECTORY = "t,id,x,y,vx,vy\n0,a,0,0,1,0\n0.5,a,0.5,0,1,0\n1,a,1,0,1,0\n"
ENDLESS = ["--duration", "1e9"]


@pytest.fixture
def old(carom):
    """A folder with a scenario and the output of an earlier run."""
    carom.write(BALL)
    return carom.write("precious", "old.csv")


def start(carom, *options, **keywords):
    return subprocess.Popen([carom.binary, "run", "scenario.json", *options], cwd=carom.folder,
                            stderr=subprocess.PIPE, **{"stdout": subprocess.PIPE, **keywords})


def assert_untouched(old):
    assert sorted(os.listdir(old.parent)) == ["old.csv", "scenario.json"]
    assert old.read_text() == "precious"
    assert json.loads((old.parent / "scenario.json").read_text()) == BALL


def test_a_file_is_replaced_and_keeps_its_permissions(carom, old):
    old.chmod(0o640)
    carom("run", "scenario.json", "--trajectory", old)
    assert old.read_text() == TRAJECTORY
    assert stat.S_IMODE(old.stat().st_mode) == 0o640
    assert len(os.listdir(carom.folder)) == 2


@pytest.mark.parametrize("options, message", [
    (["--set", "bodies.a.radius=-1"], "radius"),
    (["--summary", "missing/summary.json"], "folder does not exist"),
    (["--summary", "."], "is a folder"),
    (["--summary", "old.csv/x"], "old.csv/x"),
    (["--summary", "./old.csv"], "already the output of --trajectory"),
    (["--summary", "new.json", "--final", "./new.json"], "already the output of --summary"),
    (["--summary", "-", "--totals", "-"], "standard output is already"),
    (["--summary", "-", "--totals", "/dev/stdout"], "already"),
    (["--final", "scenario.json"], "also an input"),
    (["--summary", "--verify"], "--summary needs a value"),
])
def test_a_refusal_touches_nothing(carom, old, options, message):
    done = carom("run", "scenario.json", "--trajectory", "old.csv", *options, status=2)
    assert message in done.stderr and done.stdout == ""
    assert_untouched(old)


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_known_under_any_name(carom, old, link):
    link(carom.folder / "scenario.json", carom.folder / "alias.json")
    done = carom("run", "scenario.json", "--final", "alias.json", status=2)
    assert "also an input" in done.stderr


def test_standard_input_and_the_files_of_layouts_are_inputs_too(carom):
    carom.write(TRAJECTORY, "start.csv")
    scenario = carom.write({"layouts": [{"type": "file", "path": "start.csv"}]})
    assert "also an input" in carom("run", scenario, "--trajectory", "start.csv", status=2).stderr
    with open(scenario) as file:
        done = subprocess.run([carom.binary, "run", "-", "--final", scenario], stdin=file,
                              cwd=carom.folder, capture_output=True)
    assert done.returncode == 2 and b"also an input" in done.stderr


def test_links_are_followed_even_to_a_file_that_is_not_there_yet(carom, old):
    (carom.folder / "links").mkdir()
    for name, target in [("to-old.csv", "../old.csv"), ("to-new.csv", "../new.csv")]:
        link = carom.folder / "links" / name
        link.symlink_to(target)
        carom("run", "scenario.json", "--trajectory", link)
        assert link.is_symlink() and link.resolve().read_text() == TRAJECTORY


def test_pipes_and_devices_are_written_in_place(carom, old):
    pipe = carom.folder / "pipe"
    os.mkfifo(pipe)
    with start(carom, "--trajectory", pipe, "--totals", os.devnull, "--final", os.devnull) as run:
        assert pipe.read_text() == TRAJECTORY
    assert run.returncode == 0 and pipe.is_fifo()


def test_dev_stdout_appends_where_the_shell_would(carom, old):
    with open(old, "a") as file, start(carom, "--trajectory", "/dev/stdout", stdout=file) as run:
        pass
    assert run.returncode == 0 and old.read_text() == "precious" + TRAJECTORY


def test_a_full_disk_is_status_3_and_no_file_appears(carom, old):
    done = carom("run", "scenario.json", "--trajectory", old, "--summary", "/dev/full", status=3)
    assert "No space left" in done.stderr
    assert_untouched(old)
    with open("/dev/full", "w") as full, start(carom, stdout=full) as run:
        assert b"standard output" in run.stderr.read()
    assert run.returncode == 3


def test_a_file_that_cannot_grow_leaves_the_old_one(carom, old):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    with start(carom, *ENDLESS, "--trajectory", old, preexec_fn=limit) as run:
        assert b"old.csv" in run.stderr.read()
    assert run.returncode == 3
    assert_untouched(old)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_stray_files(carom, old, ending):
    with start(carom, *ENDLESS, "--trajectory", old, "--final", "new.json", "--totals", "-",
               preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL)) as run:
        run.stdout.readline()
        run.send_signal(ending)
        run.wait()
    assert run.returncode == -ending
    assert_untouched(old)


@pytest.mark.parametrize("inherits_ignoring", [False, True])
def test_a_closed_pipe_ends_the_program_silently(carom, old, inherits_ignoring):
    with start(carom, *ENDLESS, "--trajectory", "-", "--totals", old,
               restore_signals=not inherits_ignoring) as run:
        run.stdout.readline()
        run.stdout.close()
        assert run.stderr.read() == b""
    assert run.returncode == -signal.SIGPIPE
    assert_untouched(old)


def test_messages_do_not_land_in_a_file_when_standard_error_is_closed(carom, old):
    with start(carom, "--trajectory", old, "--stats", preexec_fn=lambda: os.close(2)) as run:
        pass
    assert run.returncode == 0 and old.read_text() == TRAJECTORY

"""The commands of docs/inverse.md work as printed, and give the same bits everywhere."""
import csv
import hashlib
import os
import re
import subprocess

import pytest

SPEED, ANGLE = "actions[0].speed", "actions[0].angle_deg"


def run_example(carom, name):
    page = (carom.root / "docs/inverse.md").read_text(encoding="utf-8")
    [command] = [text for text in re.findall(r"```sh\n(carom .*?)\n```", page, re.DOTALL)
                 if name in text]
    if not (carom.folder / "scenarios").exists():
        (carom.folder / "scenarios").symlink_to(carom.gallery)
    path = f"{carom.binary.parent}:{os.environ['PATH']}"
    done = subprocess.run(["bash", "-c", command], cwd=carom.folder, timeout=600,
                          env={**os.environ, "PATH": path},
                          capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))


@pytest.mark.long
def test_pot_and_position(carom):
    [best] = rows_of(run_example(carom, "pot-and-position"))
    carom("check", "found.json")
    assert float(best["chance"]) > 0.4

    # A sweep of the same noise agrees, by the end state alone.
    sigmas = {ANGLE: 0.15, SPEED: 0.05, "actions[0].tip.up": 0.03}
    draws = [f"--vary={path}=normal({best[path]},{sigma})" for path, sigma in sigmas.items()]
    rows = rows_of(carom("sweep", "found.json", *draws, "--samples", 1000, "--quiet",
                         "--report", "bodies.cue.position", "--report", "bodies.1.pocket").stdout)
    good = sum(row["bodies.1.pocket"] == "corner-xmax-ymax" and
               abs(complex(float(row["bodies.cue.position.x"]) - 1.27,
                           float(row["bodies.cue.position.y"]) - 0.635)) <= 0.2 for row in rows)
    assert good / 1000 == pytest.approx(float(best["chance"]), abs=0.06)


def test_three_cushion(carom):
    rows = rows_of(run_example(carom, "score-three-cushion"))
    assert len({row[ANGLE] for row in rows}) == 3
    for row in rows:
        changes = [f"--set={path}={row[path]}" for path in (ANGLE, SPEED, "actions[0].tip.left")]
        log = rows_of(carom("run", "found.json", "--collisions", "-", *changes).stdout)
        met = [hit["b"] for hit in log if hit["a"] == "cue"]
        before_yellow = met[:met.index("yellow")]
        assert "red" in before_yellow
        assert sum(name != "red" for name in before_yellow) >= 3


def test_a_tracked_stroke(carom):
    [got] = rows_of(run_example(carom, "tracked-stroke"))
    assert float(got[SPEED]) == pytest.approx(2.52, rel=0.01)
    assert float(got[ANGLE]) == pytest.approx(31.47, abs=0.1)
    assert float(got["rms"]) == pytest.approx(0.001 * 2**0.5, rel=0.1)
    carom("check", "fitted.json")


def test_a_calibration(carom):
    rows = rows_of(run_example(carom, "calibration"))
    assert len(rows) == 5
    for row in rows:
        assert float(row["table.cushion.restitution"]) == pytest.approx(0.78, rel=0.02)
        assert float(row["table.cloth.sliding"]) == pytest.approx(0.24, rel=0.02)
        assert float(row["rms"]) < 0.0016


BOUNCER = {"simulation": {"duration": 9}, "bounds": {"min": [0, 0], "max": [7, 5]},
           "bodies": [{"id": "a", "position": [1, 1], "velocity": [0, 0]}],
           "expect": {"bodies": {"a": {"near": {"point": [5, 3], "within": 0.3}}}}}


@pytest.mark.parametrize("words, pinned", [
    (["search", "--noise", "bodies.a.velocity.x=0.02", "--best", "2"], "4e7b56d2fee71ea6"),
    (["fit", "--observed", "track.csv"], "9e84c318828cbd66"),
], ids=["search", "fit"])
@pytest.mark.parametrize("jobs, tunables", [(1, ""), (3, "glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4")])
def test_pinned_bits(carom, words, pinned, jobs, tunables):
    """No run meets the track, so that the fit goes through every stage."""
    carom.write("t,x,y\n" + "".join(f"{t},{1 + t * t % 5},{1 + t % 3}\n" for t in range(30)),
                "track.csv")
    done = carom(*words, carom.write(BOUNCER).name, "--free", "bodies.a.velocity.x=-3:3",
                 "--free", "bodies.a.velocity.y=-3:3", "--runs", 3000, "--jobs", jobs,
                 env={"GLIBC_TUNABLES": tunables})
    assert hashlib.sha256(done.stdout.encode()).hexdigest()[:16] == pinned

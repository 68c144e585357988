#!/usr/bin/env python3
"""Measure the examples of docs/inverse.md: how often they succeed, how well, and how fast.

    tools/inverse-figures.py build/carom                 the figures, over 20 seeds
    tools/inverse-figures.py build/carom --write-tracks  make the gallery's simulated tracks again

The commands are taken from the page. A search starts from a stroke that has nothing to do with the
answer. A fit gets, for each seed, new random strokes and new noise.
"""
import argparse
import cmath
import csv
import json
import math
import random
import re
import resource
import shutil
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SPEED, ANGLE = "actions[0].speed", "actions[0].angle_deg"
NOISE, FRAME, SECONDS = 0.001, "1/30", "3"

# The table on which the calibration shots are played. It is not the preset's.
TRUE_TABLE = {"table.cushion.restitution": 0.78, "table.cloth.sliding": 0.24}

Row = dict[str, str]


@dataclass
class Bench:
    """Runs the page's commands in a copy of the gallery."""

    carom: Path
    folder: Path

    def run(self, *words: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([str(self.carom), *words], cwd=self.folder, capture_output=True,
                              text=True, check=False)

    def example(self, name: str, options: str) -> tuple[list[Row], float]:
        """The table that the example prints, and its CPU time."""
        page = (ROOT / "docs/inverse.md").read_text(encoding="utf-8")
        [command] = [text for text in re.findall(r"```sh\n(.*?)\n```", page, re.DOTALL)
                     if name in text and text.startswith(("carom search", "carom fit"))]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run(["bash", "-c", f'"$0"{command.removeprefix("carom")} {options}',
                               str(self.carom)],
                              cwd=self.folder, capture_output=True, text=True, check=False)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return list(csv.DictReader(done.stdout.splitlines())), seconds

    def play(self, scenario: Path, table: dict[str, float], chance: random.Random) -> Row:
        """Write the track of a random stroke that hits the ball, and return the stroke."""
        bodies = json.loads(scenario.read_text())["bodies"]
        cue, ball = (complex(*body["position"]) for body in bodies)
        aim = math.degrees(cmath.phase(ball - cue)) % 360 + chance.uniform(-2.5, 2.5)
        stroke = {SPEED: f"{chance.uniform(1, 3):.2f}", ANGLE: f"{aim:.2f}"}
        changes = [f"--set={path}={value}" for path, value in [*stroke.items(), *table.items()]]
        run = self.run("run", str(scenario), "--sample-interval", FRAME, "--duration", SECONDS,
                       *changes)
        lines = ["t,id,x,y"]
        for row in csv.DictReader(run.stdout.splitlines()):
            x, y = (chance.gauss(float(row[axis]), NOISE) for axis in "xy")
            lines.append(f"{float(row['t']):.5f},{row['id']},{x:.4f},{y:.4f}")
        scenario.with_suffix(".csv").write_text("\n".join(lines) + "\n")
        return stroke

    def play_stroke(self, chance: random.Random) -> Row:
        return self.play(self.folder / "scenarios/inverse/tracked-stroke.json", {}, chance)

    def play_calibration(self, chance: random.Random) -> list[Row]:
        shots = sorted(self.folder.glob("scenarios/inverse/calibration/*.json"))
        return [self.play(shot, TRUE_TABLE, chance) for shot in shots]


def spread(values: list[float], unit: str = "") -> str:
    return f"{min(values):.3g} to {max(values):.3g}{unit}, median {statistics.median(values):.3g}"


def measure_search(bench: Bench, name: str, seeds: range) -> None:
    chances, times = [], []
    for seed in seeds:
        (bench.folder / "found.json").unlink(missing_ok=True)
        rows, seconds = bench.example(name, f"--seed {seed} --jobs 1 --set 'actions[0]="
                                      '{"type": "strike", "body": "cue", "speed": 0}\'')
        times.append(seconds)
        if rows and bench.run("check", "found.json").returncode == 0:
            chances.append(float(rows[0]["chance"]))
    print(f"{name}: {len(chances)} of {len(seeds)} found; chance {spread(chances)}; "
          f"CPU {spread(times, ' s')}")


def measure_stroke(bench: Bench, seeds: range) -> None:
    speeds, angles, times = [], [], []
    for seed in seeds:
        truth = bench.play_stroke(random.Random(seed))
        [got], seconds = bench.example("tracked-stroke", f"--seed {seed} --jobs 1")
        speeds.append(100 * abs(float(got[SPEED]) / float(truth[SPEED]) - 1))
        angles.append(abs(float(got[ANGLE]) - float(truth[ANGLE])))
        times.append(seconds)
    print(f"tracked-stroke: speed off by {spread(speeds, '%')}; angle by "
          f"{spread(angles, ' degrees')}; CPU {spread(times, ' s')}")


def measure_calibration(bench: Bench, seeds: range) -> None:
    errors, times = [], []
    for seed in seeds:
        bench.play_calibration(random.Random(seed))
        rows, seconds = bench.example("calibration", f"--seed {seed} --jobs 1")
        errors.append(100 * max(abs(float(rows[0][path]) / value - 1)
                                for path, value in TRUE_TABLE.items()))
        times.append(seconds)
    print(f"calibration: the worse constant off by {spread(errors, '%')}; "
          f"CPU {spread(times, ' s')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("carom", type=Path)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--write-tracks", action="store_true")
    arguments = parser.parse_args()
    if arguments.write_tracks:
        gallery = Bench(arguments.carom.resolve(), ROOT)
        chance = random.Random(0)
        print(gallery.play_stroke(chance), *gallery.play_calibration(chance), sep="\n")
        return

    seeds = range(1, arguments.seeds + 1)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.carom.resolve(), Path(folder))
        shutil.copytree(ROOT / "scenarios/inverse", bench.folder / "scenarios/inverse")
        measure_stroke(bench, seeds)
        measure_calibration(bench, seeds)
        measure_search(bench, "score-three-cushion", seeds)
        measure_search(bench, "pot-and-position", seeds)


if __name__ == "__main__":
    main()

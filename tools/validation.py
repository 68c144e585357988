#!/usr/bin/env python3
"""Print the tables of docs/validation.md: carom beside closed forms and published figures.

    tools/validation.py [--carom build/carom] [--tracks FILE] [SECTION...]

The tracked shots are not part of carom. FILE has them as shot,t,id,x,y, in seconds and metres.
"""
import argparse
import csv
import json
import math
import statistics
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Rows = Iterator[list[str]]
Track = list[tuple[float, float, float]]  # t, x, y

ROOT = Path(__file__).resolve().parent.parent
POOL_RADIUS = 0.028575
SNOOKER_RADIUS = 0.02619375
CAROM_RADIUS = 0.03075
GRAVITY = 9.81
SILO_WIDTH = 17
MODELS = ["flat", "full"]
INSTANT = 1e-9  # a duration that holds one impact and next to no motion


class Carom:
    def __init__(self, binary: str) -> None:
        self.binary = binary

    def text(self, command: str, scenario: Json, *options: str) -> str:
        return subprocess.run([self.binary, command, "-", "--quiet", *options], check=True,
                              input=json.dumps(scenario), stdout=subprocess.PIPE, text=True).stdout

    def output(self, scenario: Json, option: str, *options: str) -> Json:
        result: Json = json.loads(self.text("run", scenario, option, "-", *options))
        return result

    def summary(self, scenario: Json, duration: float | str) -> Json:
        return self.output(scenario, "--summary", "--duration", str(duration))

    def final(self, scenario: Json, duration: float | str) -> Json:
        return self.output(scenario, "--final", "--duration", str(duration))

    def velocities(self, scenario: Json, duration: float) -> list[list[float]]:
        return [body["velocity"] for body in self.final(scenario, duration)["bodies"]]


def heading(velocity: list[float]) -> float:
    return math.degrees(math.atan2(velocity[1], velocity[0]))


def compared(what: str, reference: float, got: float, digits: int) -> list[str]:
    return [what, f"{reference:.{digits}f}", f"{got:.{digits}f}",
            f"{100 * abs(got / reference - 1):.2f}%"]


def open_table(preset: str = "pool-9ft", **keys: Any) -> Json:
    """A table too large for a ball to reach a cushion by chance."""
    return {"preset": preset, "size": [40, 40], "pockets": False, **keys}


def cue_ball(position: list[float], speed: float, degrees: float, rolling_radius: float) -> Json:
    """A rolling ball, or with a radius of infinity one with no spin."""
    vx, vy = speed * math.cos(math.radians(degrees)), speed * math.sin(math.radians(degrees))
    return {"position": position, "velocity": [vx, vy],
            "spin": [-vy / rolling_radius, vx / rolling_radius, 0]}


def cut_shot(speed: float, cut: float, rolling: bool, balls: Json,
             preset: str = "pool-9ft", model: str = "flat") -> Json:
    """Two balls at the moment of contact, with their line of centres along x.

    With no rolling resistance, the balls keep the velocities at which they begin to roll.
    """
    radius = SNOOKER_RADIUS if preset == "snooker" else POOL_RADIUS
    return {"table": open_table(preset, model=model, cloth={"rolling": 0}), "defaults": balls,
            "bodies": [cue_ball([20, 20], speed, cut, radius if rolling else math.inf),
                       {"position": [20 + 2 * radius, 20]}]}


def gas(dimensions: int, packing: float, restitution: float = 1) -> tuple[Json, int, float]:
    """A periodic lattice of unit balls at unit temperature, with its count and volume."""
    count = 4096 if dimensions == 2 else 4000
    volume = count * (math.pi / 4 if dimensions == 2 else math.pi / 6) / packing
    side = volume ** (1 / dimensions)
    lattice = {"type": "lattice", "pattern": "square" if dimensions == 2 else "fcc",
               "cells": [64, 64] if dimensions == 2 else [10, 10, 10], "temperature": 1}
    return ({"bounds": {"min": [0] * dimensions, "max": [side] * dimensions, "periodic": True},
             "defaults": {"restitution": restitution}, "layouts": [lattice]}, count, volume)


def gases(carom: Carom) -> Rows:
    yield ["Quantity", "Published", "carom", "Difference"]
    melting, measuring = 30, 100
    for dimensions, packing, z in [(2, 0.3, 2.06326), (2, 0.5, 4.10636),
                                   (3, 0.3, 3.98398), (3, 0.49, 12.17036)]:
        scenario, count, volume = gas(dimensions, packing)
        summary = carom.summary(carom.final(scenario, melting), measuring)
        name = f"{'Discs' if dimensions == 2 else 'Spheres'} at {packing}"
        yield compared(f"{name}: Z", z, summary["pressure"] * volume / count, 4)
        yield compared(f"{name}: collision rate", 2 * dimensions * (z - 1) / math.sqrt(math.pi),
                       2 * summary["collisions"] / count / measuring, 3)
    energy = carom.summary(gas(3, 0.1, restitution=0.9)[0], 10)["energy"]
    yield compared("Haff's law: T / T0", 0.411, energy["final"] / energy["initial"], 3)


def adiabatic(carom: Carom) -> Rows:
    """Slow compression keeps the entropy, so d ln T = (2 / dimensions) Z d ln(packing)."""
    yield ["T / T0", "Ideal gas", "With the balls' size", "carom", "Difference"]
    count, packing, length, speed = 500, 0.02, 100, 0.02
    for name, dimensions, ball, virial in [("Discs", 2, math.pi / 4, [2, 3.128, 4.258]),
                                           ("Spheres", 3, math.pi / 6, [4, 10, 18.36])]:
        across = dimensions - 1
        side = (count * ball / packing / length) ** (1 / across)
        along = [1] + [0] * across
        scenario = {
            "bounds": {"min": [0] * dimensions, "max": [length + 1] + [side] * across,
                       "periodic": [False] + [True] * across},
            "walls": [{"type": "plane", "point": [0] * dimensions, "normal": along,
                       "motion": {"velocity": [speed * share for share in along]}}],
            "layouts": [{"type": "random", "count": count, "temperature": 1}]}
        for ratio in [2, 4, 8]:
            energy = carom.summary(scenario, length * (1 - 1 / ratio) / speed)["energy"]
            excess = sum(term * packing ** power * (ratio ** power - 1) / power
                         for power, term in enumerate(virial, 1))
            row = compared(f"{name} in 1/{ratio} of the room",
                           (ratio * math.exp(excess)) ** (2 / dimensions),
                           energy["final"] / energy["initial"], 3)
            yield [row[0], f"{ratio ** (2 / dimensions):.3f}", *row[1:]]


def silo(outlet: float) -> Json:
    """Unit spheres in a square silo, whose flat floor has a round hole."""
    sides, half = 24, SILO_WIDTH / 2
    turn = 2 * math.pi / sides
    radius = outlet / 2 * math.sqrt(turn / math.sin(turn))  # for the area of the circle
    points = [[reach * math.cos(turn * k), reach * math.sin(turn * k), 0]
              for k in range(sides) for reach in [radius, SILO_WIDTH]]
    triangles = [[(k + step) % len(points) for step in range(3)] for k in range(len(points))]
    return {"simulation": {"timestep": "1/60"}, "gravity": [0, 0, -GRAVITY],
            "defaults": {"restitution": 0.3, "friction": 0.5},
            "bounds": {"min": [-half, -half, -4], "max": [half, half, 24]},
            "walls": [{"type": "mesh", "points": points, "triangles": triangles},
                      {"type": "sink", "point": [0, 0, -2], "normal": [0, 0, 1]}],
            "layouts": [{"type": "random", "count": 5000,
                         "region": {"min": [-half, -half, 0], "max": [half, half, 20]}}]}


def beverloo(carom: Carom) -> Rows:
    yield ["Outlet, in diameters", "Beverloo", "carom", "Difference"]
    settling, low, high = 3, 4, 10

    def heights(state: Json) -> list[float]:
        return [body["position"][2] for body in state["bodies"] if not body.get("pocketed")]

    for outlet in [4, 5, 6, 7]:
        flowing = carom.final(silo(outlet), settling)
        density = sum(low <= z < high for z in heights(flowing)) / (high - low) / SILO_WIDTH ** 2
        rate = 0.58 * density * math.sqrt(GRAVITY) * (outlet - 1.4) ** 2.5
        duration = min(1000 / rate, 12)
        passed = len(heights(flowing)) - len(heights(carom.final(flowing, duration)))
        yield [str(outlet), f"{rate:.1f}", f"{passed / duration:.1f}",
               f"{passed / duration / rate - 1:+.0%}"]


def galperin(carom: Carom) -> Rows:
    yield ["Mass ratio", "Closed form", "carom"]
    for power in range(6):
        scenario = {"walls": [{"type": "plane", "point": [0, 0], "normal": [1, 0]}],
                    "bodies": [{"position": [2, 0]},
                               {"position": [5, 0], "velocity": [-1, 0], "mass": 100 ** power}]}
        yield [f"100^{power}", str(int(math.pi * 10 ** power)),
               str(carom.summary(scenario, 1000)["collisions"])]


def cloth(carom: Carom) -> Rows:
    yield ["Quantity", "Closed form", "carom", "Difference"]
    speed, sliding, rolling = 1.4, 0.2 * GRAVITY, 0.01 * GRAVITY
    stun = {"table": open_table(), "bodies": [cue_ball([1, 20], speed, 0, math.inf)]}
    slide_time, roll_speed = 2 * speed / (7 * sliding), 5 * speed / 7
    yield compared("Stun at 1.4 m/s: speed when it rolls", roll_speed,
                   carom.velocities(stun, slide_time)[0][0], 6)
    yield compared("The same: time to rest", slide_time + roll_speed / rolling,
                   carom.summary(stun, "rest")["time"], 6)
    yield compared("The same: distance", 12 * speed ** 2 / (49 * sliding)
                   + roll_speed ** 2 / (2 * rolling),
                   carom.final(stun, "rest")["bodies"][0]["position"][0] - 1, 6)


def rules(carom: Carom) -> Rows:
    yield ["Angle in degrees", "Closed form", "carom", "Difference"]
    for name, fullness, angle in [("three-quarter", 0.75, 27.626), ("half", 0.5, 33.670),
                                  ("quarter", 0.25, 27.267)]:
        cut = math.degrees(math.asin(1 - fullness))
        cue, _ = carom.velocities(cut_shot(1, cut, True, {"restitution": 1, "friction": 0}), 2)
        yield compared(f"30° rule, {name} ball", angle, heading(cue) - cut, 3)

    cue, target = carom.velocities(
        cut_shot(1, 30, False, {"restitution": 0.94, "friction": 0.06}), INSTANT)
    yield compared("90° rule, e = 0.94, μ = 0.06, 30° cut", 83.259,
                   heading(cue) - heading(target), 3)

    for speed, angle in [(0.447, 4.715), (1.341, 3.549), (3.129, 1.698)]:
        _, target = carom.velocities(cut_shot(speed, 30, False, {"restitution": 1}), INSTANT)
        yield compared(f"Throw at {speed} m/s, stun, 30° cut", angle, heading(target), 3)


def rails(carom: Carom) -> Rows:
    tables = {f"`flat`, `{model}`": open_table(cushion={"model": model})
              for model in ["rigid", "compliant", "mathavan"]}
    tables["`full`"] = open_table(model="full")
    measured = dict(zip(range(10, 90, 10), [3.5, 8.4, 16.9, 25.2, 35.7, 48.7, 64.1, 75.5]))

    def rebound(table: Json, angle: float) -> float:
        ball = cue_ball([20, POOL_RADIUS], 1, -angle, POOL_RADIUS)
        return heading(carom.velocities({"table": table, "bodies": [ball]}, 1)[0])

    got = [{angle: rebound(table, angle) for angle in measured} for table in tables.values()]
    yield ["In", "Measured out", *tables]
    for angle, out in measured.items():
        yield [str(angle), str(out)] + [f"{column[angle]:.1f}" for column in got]
    errors = [math.dist(list(column.values()), list(measured.values())) for column in got]
    yield ["RMS error", ""] + [f"{error / math.sqrt(len(measured)):.1f}" for error in errors]


def beside(measured: float, got: float) -> str:
    return f"{got:.3f} ({100 * (got / measured - 1):+.1f}%)"


def cushion(carom: Carom) -> Rows:
    yield ["In", "Measured out", "`flat`", "`full`"]
    for speed in [0.28, 0.5, 1, 1.5, 2, 2.5, 3, 3.5]:
        measured = -0.0877 * speed ** 2 + 1.131 * speed - 0.0953
        row = [str(speed), f"{measured:.3f}"]
        for model in MODELS:
            scenario = {"table": open_table("snooker", model=model),
                        "bodies": [cue_ball([20, SNOOKER_RADIUS], speed, -90, SNOOKER_RADIUS)]}
            row.append(beside(measured, carom.velocities(scenario, INSTANT)[0][1]))
        yield row


def snooker(carom: Carom) -> Rows:
    yield ["Speed", "Cut", "Cue ball: measured", "`flat`", "`full`",
           "Object ball: measured", "`flat`", "`full`"]
    balls = {"restitution": 0.95, "friction": 0.05}
    for speed, cut, *measured in [(1.539, 33.83, 0.816, 0.836), (1.032, 26.36, 0.520, 0.629),
                                  (1.364, 40.52, 0.925, 0.700), (1.731, 46.50, 1.275, 0.787),
                                  (0.942, 18.05, 0.365, 0.581)]:
        runs = [carom.velocities(cut_shot(speed, cut, True, balls, "snooker", model), 2)
                for model in MODELS]
        row = [f"{speed:.3f}", f"{cut:.2f}°"]
        for ball, want in enumerate(measured):
            row += [f"{want:.3f}"] + [beside(want, math.hypot(*run[ball])) for run in runs]
        yield row


def breaks(carom: Carom) -> Rows:
    scenario = json.loads((ROOT / "scenarios/pool/eight-ball-break.json").read_text("utf-8"))
    middle = (0.75 * 2.54 + 8 / math.sqrt(3) * POOL_RADIUS, 1.27 / 2)
    balls = [f"bodies.{number}" for number in range(1, 16)]
    reports = [f"--report={ball}.{key}" for ball in balls for key in ["position", "pocket"]]
    yield ["", "Breaks that pot a ball", "Balls left within 25 cm of the rack's middle"]
    yield ["Professionals", "80.5%", ""]
    for model in MODELS:
        table = carom.text("sweep", scenario, "--set", f"table.model={model}", "--seeds", "300",
                           *reports, "--format", "csv")
        runs = list(csv.DictReader(table.splitlines()))
        potted = [any(run[f"{ball}.pocket"] not in ("", "off-table") for ball in balls)
                  for run in runs]
        near = [sum(math.dist([float(run[f"{ball}.position.{axis}"]) for axis in "xy"],
                              middle) < 0.25 for ball in balls) for run in runs]
        yield [f"`{model}`", f"{statistics.mean(potted):.0%}", f"{statistics.mean(near):.1f}"]


def error_of_shot(carom: Carom, model: str, balls: dict[str, Track], folder: Path) -> float:
    """Fits the stroke to all three balls, and returns the cue ball's RMS distance."""
    cue = min((ball for ball in balls if len(balls[ball]) > 1), key=lambda ball: balls[ball][1][0])
    track = balls[cue]
    start = track[0][1:]
    ahead = next((row[1:] for row in track if math.dist(row[1:], start) > 0.08), track[-1][1:])
    aim = heading([ahead[0] - start[0], ahead[1] - start[1]])
    scenario = {
        "table": {"preset": "carom", "model": model},
        "simulation": {"duration": 8, "overlaps": "separate"},
        "bodies": [{"id": ball, "position": [min(max(x, CAROM_RADIUS), side - CAROM_RADIUS)
                                             for x, side in zip(rows[0][1:], [2.84, 1.42])]}
                   for ball, rows in balls.items()],
        "actions": [{"type": "strike", "body": cue, "at": 0, "speed": 2, "angle_deg": aim}]}
    seen, fitted = folder / "seen.csv", folder / "fitted.json"
    rows = sorted((t, ball, x, y) for ball in balls for t, x, y in balls[ball])
    with seen.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("t", "id", "x", "y"), *rows])
    free = {"at": (0, track[1][0]), "speed": (0.2, 9), "angle_deg": (aim - 8, aim + 8),
            "tip.left": (-0.6, 0.6), "tip.up": (-0.6, 0.6), "elevation_deg": (0, 20)}
    carom.text("fit", scenario, "--observed", str(seen), "-o", str(fitted),
               *(f"--free=actions[0].{key}={low}:{high}" for key, (low, high) in free.items()))

    interval = 0.002
    run = carom.text("run", json.loads(fitted.read_text("utf-8")), "--bodies", cue,
                     "--sample-interval", str(interval))
    path = [(float(row["x"]), float(row["y"])) for row in csv.DictReader(run.splitlines())]
    return math.sqrt(statistics.mean(math.dist(path[round(t / interval)], (x, y)) ** 2
                                     for t, x, y in track))


def tracked_shots(carom: Carom, tracks: Path) -> Rows:
    shots: dict[str, dict[str, Track]] = defaultdict(lambda: defaultdict(list))
    with tracks.open(newline="", encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            if float(row["t"]) <= 8:
                shots[row["shot"]][row["id"]].append(
                    (float(row["t"]), float(row["x"]), float(row["y"])))
    yield ["Error in cm", "Lower quartile", "Median", "Upper quartile"]
    with tempfile.TemporaryDirectory() as folder:
        for model in MODELS:
            errors = [error_of_shot(carom, model, balls, Path(folder)) for balls in shots.values()]
            yield [f"`{model}`"] + [f"{100 * error:.1f}" for error in statistics.quantiles(errors)]


def belk(carom: Carom) -> Rows:
    published = {"cue": 1.79, "1": 1.20, "2": 1.57, "4": 1.42, "5": 0.12, "7": 1.31, "8": 0.25,
                 "11": 5.60, "12": 2.57, "13": 2.63}
    scenario = json.loads((ROOT / "scenarios/pool/belk-perfect-break.json").read_text("utf-8"))
    yield ["Ball"] + list(published)
    yield ["Belk"] + [f"{speed:.2f}" for speed in published.values()]
    for law in ["hertz", "simultaneous"]:
        bodies = carom.output(scenario, "--final", "--impact", law)["bodies"]
        speeds = {body["id"]: math.hypot(*body["velocity"]) for body in bodies}
        yield [f"`{law}`"] + [f"{speeds[ball]:.2f}" for ball in published]


SECTIONS: dict[str, Callable[[Carom], Rows]] = {
    section.__name__: section
    for section in [galperin, gases, adiabatic, cloth, rules, belk,
                    rails, cushion, snooker, breaks, beverloo]}


def markdown(rows: Rows) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    lines.insert(1, "|" + "---|" * (lines[0].count("|") - 1))
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--carom", default=str(ROOT / "tools/carom"))
    parser.add_argument("--tracks", type=Path, metavar="FILE",
                        help="print only the table of these three-cushion shots")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    arguments = parser.parse_args()
    for name in arguments.sections:
        if name not in SECTIONS:
            parser.error(f"there is no section {name}; choose from {', '.join(SECTIONS)}")
    carom = Carom(arguments.carom)
    if arguments.tracks:
        print(markdown(tracked_shots(carom, arguments.tracks)))
        return
    print("\n\n".join(markdown(SECTIONS[name](carom)) for name in arguments.sections or SECTIONS))


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Print the tables of docs/validation.md: carom beside closed forms and published figures.

    tools/validation.py [--carom build/carom] [SECTION...]
"""
import argparse
import json
import math
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Rows = Iterator[list[str]]

ROOT = Path(__file__).resolve().parent.parent
POOL_RADIUS = 0.028575
SNOOKER_RADIUS = 0.02619375
INSTANT = 1e-9  # a duration that holds one impact and next to no motion


class Carom:
    def __init__(self, binary: str) -> None:
        self.binary = binary

    def output(self, scenario: Json, option: str, *options: str) -> Json:
        done = subprocess.run([self.binary, "run", "-", "--quiet", option, "-", *options],
                              input=json.dumps(scenario), stdout=subprocess.PIPE, text=True,
                              check=True)
        result: Json = json.loads(done.stdout)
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
             preset: str = "pool-9ft") -> Json:
    """Two balls at the moment of contact, with their line of centres along x.

    With no rolling resistance, the balls keep the velocities at which they begin to roll.
    """
    radius = SNOOKER_RADIUS if preset == "snooker" else POOL_RADIUS
    return {"table": open_table(preset, cloth={"rolling": 0}), "defaults": balls,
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
    speed, sliding, rolling = 1.4, 0.2 * 9.81, 0.01 * 9.81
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
    models = ["rigid", "compliant", "mathavan"]
    measured = dict(zip(range(10, 90, 10), [3.5, 8.4, 16.9, 25.2, 35.7, 48.7, 64.1, 75.5]))

    def rebound(model: str, angle: float) -> float:
        scenario = {"table": open_table(cushion={"model": model}),
                    "bodies": [cue_ball([20, POOL_RADIUS], 1, -angle, POOL_RADIUS)]}
        return heading(carom.velocities(scenario, 1)[0])

    got = {model: {angle: rebound(model, angle) for angle in measured} for model in models}
    yield ["In", "Measured out"] + [f"`{model}`" for model in models]
    for angle, out in measured.items():
        yield [str(angle), str(out)] + [f"{got[model][angle]:.1f}" for model in models]
    errors = [math.dist(list(got[model].values()), list(measured.values())) for model in models]
    yield ["RMS error", ""] + [f"{error / math.sqrt(len(measured)):.1f}" for error in errors]


def snooker(carom: Carom) -> Rows:
    yield ["Speed", "Cut", "Cue ball: measured", "carom", "Object ball: measured", "carom"]
    for speed, cut, *measured in [(1.539, 33.83, 0.816, 0.836), (1.032, 26.36, 0.520, 0.629),
                                  (1.364, 40.52, 0.925, 0.700), (1.731, 46.50, 1.275, 0.787),
                                  (0.942, 18.05, 0.365, 0.581)]:
        scenario = cut_shot(speed, cut, True, {"restitution": 0.95, "friction": 0.05}, "snooker")
        row = [f"{speed:.3f}", f"{cut:.2f}°"]
        for want, velocity in zip(measured, carom.velocities(scenario, 2)):
            got = math.hypot(*velocity)
            row += [f"{want:.3f}", f"{got:.3f} ({100 * (got / want - 1):+.1f}%)"]
        yield row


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
    section.__name__: section for section in [galperin, gases, cloth, rules, belk, rails, snooker]}


def markdown(rows: Rows) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    lines.insert(1, "|" + "---|" * (lines[0].count("|") - 1))
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--carom", default=str(ROOT / "tools/carom"))
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    arguments = parser.parse_args()
    for name in arguments.sections:
        if name not in SECTIONS:
            parser.error(f"there is no section {name}; choose from {', '.join(SECTIONS)}")
    carom = Carom(arguments.carom)
    print("\n\n".join(markdown(SECTIONS[name](carom)) for name in arguments.sections or SECTIONS))


if __name__ == "__main__":
    main()

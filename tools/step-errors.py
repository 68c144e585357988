#!/usr/bin/env python3
"""Print the table of docs/solvers.md: the step solver's error against the event solver.

    tools/step-errors.py [CAROM]
"""
import json
import math
import subprocess
import sys
from pathlib import Path
from typing import Any

Scenario = dict[str, Any]
TIMESTEPS = ["0.1", "0.01", "0.001", "0.0001"]

# Balls of diameter 1. The far circle, which nothing reaches, keeps the step solver from handing
# these elastic scenes to the event solver's calendar.
FAR = {"type": "circle", "center": [0, 0], "radius": 1000}
SCENES: dict[str, Scenario] = {
    "Two hit one at 45°, and its return": {
        "simulation": {"duration": 9},
        "walls": [FAR, {"type": "plane", "point": [0, 4], "normal": [0, -1]}],
        "bodies": [{"position": [-2, -2], "velocity": [1, 1]},
                   {"position": [2, -2], "velocity": [-1, 1]}, {"position": [0, 0]}]},
    "Cradle of five": {
        "simulation": {"duration": 4}, "walls": [FAR],
        "bodies": [{"position": [-math.e, 0], "velocity": [1, 0]}],
        "layouts": [{"type": "row", "count": 4, "start": [0, 0]}]},
    "Rack of fifteen": {
        "simulation": {"duration": 2}, "walls": [FAR],
        "bodies": [{"position": [-math.e, 0], "velocity": [3, 0]}],
        "layouts": [{"type": "rack", "pattern": "triangle", "apex": [0, 0]}]},
}


def end_positions(carom: str, scene: Scenario, *options: str) -> list[list[float]]:
    done = subprocess.run([carom, "run", "-", "--final", "-", *options], input=json.dumps(scene),
                          stdout=subprocess.PIPE, encoding="utf-8", check=True)
    return [body["position"] for body in json.loads(done.stdout)["bodies"]]


def error(carom: str, scene: Scenario, timestep: str, continuous: bool) -> float:
    truth = end_positions(carom, scene, "--solver", "event")
    stepped = end_positions(carom, scene, "--solver", "step", "--timestep", timestep,
                            "--set", f"simulation.continuous={json.dumps(continuous)}")
    return max(map(math.dist, truth, stepped))


def main() -> None:
    built = Path(__file__).resolve().parent.parent / "build" / "carom"
    carom = sys.argv[1] if len(sys.argv) > 1 else str(built)
    print("| Scene | `continuous` | " + " | ".join(TIMESTEPS) + " |")
    print("|---" * (len(TIMESTEPS) + 2) + "|")
    for name, scene in SCENES.items():
        for continuous in (True, False):
            cells = [f"{error(carom, scene, timestep, continuous):.0e}" for timestep in TIMESTEPS]
            print(f"| {name} | {json.dumps(continuous)} | " + " | ".join(cells) + " |")


if __name__ == "__main__":
    main()

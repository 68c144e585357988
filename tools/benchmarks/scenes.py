#!/usr/bin/env python3
"""Write the scenes that docs/performance.md times through the command line, and time them.

    tools/benchmarks/scenes.py FOLDER [--time CAROM] [--repeats N] [SCENE...]

Every body of a stepped scene is listed, so that another engine can be given the same file.
"""
import argparse
import itertools
import json
import math
import random
import resource
import statistics
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Draw = Callable[[random.Random], Json]


def hard_spheres(cells: int, packing: float, collisions: int, periodic: bool = True) -> Json:
    side = (4 * cells**3 * math.pi / 6 / packing) ** (1 / 3)
    return {"simulation": {"duration": 1e9, "sample_interval": 1e9, "max_collisions": collisions},
            "bounds": {"min": [0] * 3, "max": [side] * 3, "periodic": periodic},
            "layouts": [{"type": "lattice", "pattern": "fcc", "cells": cells, "temperature": 1}]}


def stepped(bodies: list[Json], steps: int, restitution: float, friction: float) -> Json:
    return {"simulation": {"timestep": "1/60", "duration": steps / 60,
                           "sample_interval": steps / 60},
            "defaults": {"restitution": restitution, "friction": friction, "density": 1},
            "bodies": bodies}


def room(*size: float, gravity: float = 10) -> Json:
    return {"bounds": {"min": [0] * len(size), "max": size},
            "gravity": [0] * (len(size) - 1) + [-gravity]}


def lattice(counts: list[int], pitch: float, jitter: float, draw: Draw) -> list[Json]:
    rng = random.Random(1)
    return [{"position": [(index + 0.5) * pitch + rng.uniform(-jitter, jitter) for index in place],
             **draw(rng)} for place in itertools.product(*map(range, counts))]


def box(*size: float) -> Json:
    return {"shape": {"type": "box", "size": size}}


def disc(rng: random.Random) -> Json:
    return {"radius": rng.uniform(0.35, 0.5)}


def polygon(rng: random.Random) -> Json:
    sides, radius = rng.randint(3, 8), rng.uniform(0.4, 0.54)
    angles = [math.tau * corner / sides for corner in range(sides)]
    points = [[radius * math.cos(angle), radius * math.sin(angle)] for angle in angles]
    return {"shape": {"type": "hull", "points": points}, "angle_deg": rng.uniform(0, 360)}


def flying_box(rng: random.Random) -> Json:
    return {**box(1, 1), "angle_deg": rng.uniform(0, 360),
            "velocity": {"speed": 3, "angle_deg": rng.uniform(0, 360)}}


def solid(rng: random.Random) -> Json:
    pebble = [point for a in (-0.27, 0.27) for b in (-0.44, 0.44)
              for point in ([0, a, 1.2 * b], [a, b, 0], [b, 0, 1.2 * a])]
    shapes = [box(0.9, 0.7, 0.6)["shape"], {"type": "hull", "points": pebble},
              {"type": "capsule", "radius": 0.3, "length": 0.6}, {"type": "sphere", "radius": 0.45}]
    turn = [rng.gauss(0, 1) for _ in range(4)]
    return {"shape": rng.choice(shapes), "orientation": [part / math.hypot(*turn) for part in turn]}


def all_scenes() -> dict[str, Json]:
    pyramid = [{"position": [50.5 + row / 2 + place, row + 0.5], **box(1, 1)}
               for row in range(100) for place in range(100 - row)]
    ram = {"position": [-50, 16], "velocity": [40, 0], "density": 8, **box(8, 8)}
    return {
        **{f"spheres-{4 * cells**3}-{packing}": hard_spheres(cells, packing, 1_500_000)
           for cells in (10, 20) for packing in (0.3, 0.49)},
        "rough-gas": hard_spheres(10, 0.3, 200_000) | {"defaults": {"friction": 0.3}},
        "falling-gas": hard_spheres(10, 0.3, 600_000, periodic=False) | {"gravity": [0, 0, -0.1]},
        "pyramid": stepped(pyramid, 500, 0, 0.6) | room(200, 200),
        "circle-pile": stepped(lattice([100, 50], 1.3, 0.1, disc), 600, 0, 0.6) | room(130, 100),
        "polygon-pile":
            stepped(lattice([100, 50], 1.3, 0.1, polygon), 600, 0, 0.6) | room(130, 100),
        "box-gas": stepped(lattice([50, 40], 1.83, 0.1, flying_box), 600, 0.9, 0.3)
        | room(91.5, 73.2, gravity=0),
        "smash": stepped([ram] + lattice([120, 80], 0.4, 0, lambda _: box(0.4, 0.4)), 300, 0, 0.6),
        "sphere-pour": stepped(lattice([20, 20, 25], 1.25, 0.12, lambda _: {}), 300, 0.5, 0.5)
        | room(25, 25, 40),
        "convex-pile":
            stepped(lattice([10, 10, 20], 1.35, 0, solid), 300, 0, 0.5) | room(13.5, 13.5, 54),
    }


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_scene(carom: Path, file: Path, repeats: int) -> None:
    times = []
    for _ in range(repeats):
        before = cpu_seconds()
        done = subprocess.run([carom, "run", file, "--quiet", "--summary", "-"], check=True,
                              stdout=subprocess.PIPE)
        times.append(cpu_seconds() - before)
    summary = json.loads(done.stdout)
    print(f"{file.stem:20} {statistics.median(times):7.2f} s  {summary['collisions']:8} collisions"
          f"  overlap {summary.get('max_overlap', 0):.4f}  {summary['digest']}", flush=True)


def main() -> None:
    scenes = all_scenes()
    parser = argparse.ArgumentParser(description="Write the benchmark's scenes, and time them.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", metavar="SCENE", help=", ".join(scenes))
    parser.add_argument("--time", type=Path, metavar="CAROM", help="the program to time")
    parser.add_argument("--repeats", type=int, default=5, metavar="N")
    options = parser.parse_intermixed_args()
    if unknown := set(options.names) - set(scenes):
        parser.error(f"no scene is called {min(unknown)}")
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")

    options.folder.mkdir(parents=True, exist_ok=True)
    for name in options.names or scenes:
        file = options.folder / f"{name}.json"
        file.write_text(json.dumps(scenes[name]), encoding="utf-8")
        if options.time:
            time_scene(options.time, file, options.repeats)


if __name__ == "__main__":
    main()

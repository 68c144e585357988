#!/usr/bin/env python3
"""Time a turning drum of 5,000 spheres in carom and in LAMMPS (Debian's package lammps).

    tools/benchmarks/drum.py [--carom build/carom] [--repeats N]

carom pours the spheres and turns the drum until they flow. Each program then goes on from that
state, on one thread, and its whole process is timed. LAMMPS runs a second time with springs made
just stiff enough to overlap no more than carom does.
"""
import argparse
import itertools
import json
import math
import resource
import statistics
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

Point = list[float]

ROOT = Path(__file__).resolve().parents[2]
COUNT = 5000  # of unit diameter and mass; they fill a third of the drum
RADIUS = 16
LENGTH = 16  # along z, which repeats
SPIN = 0.3  # a Froude number of 0.15
GRAVITY = 9.81
RESTITUTION = 0.5
FRICTION = 0.5
WARMING = 8
DURATION = 2

# Hertz springs on which an impact at unit speed takes some twenty steps, and has about that
# restitution.
STIFFNESS = 1.2e6
DAMPING = 4700
STEP = 5e-4

POUR = {
    "simulation": {"duration": WARMING, "timestep": "1/60"},
    "gravity": [0, -GRAVITY, 0],
    "defaults": {"restitution": RESTITUTION, "friction": FRICTION},
    "bounds": {"min": [-RADIUS - 1, -RADIUS - 1, 0], "max": [RADIUS + 1, RADIUS + 1, LENGTH],
               "periodic": [False, False, True]},
    "walls": [{"type": "arc", "center": [0, 0, 0], "radius": RADIUS, "from_deg": 0, "to_deg": 360,
               "motion": {"spin": [0, 0, SPIN]}}],
    "layouts": [{"type": "random", "count": COUNT,
                 "region": {"min": [-11.3, -11.3, 0], "max": [11.3, 11.3, LENGTH]}}]}


class Result(NamedTuple):
    seconds: float
    centers: list[Point]


def cpu_seconds(command: list[str], folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def bodies_of(state: Path) -> list[dict[str, Any]]:
    bodies: list[dict[str, Any]] = json.loads(state.read_text("utf-8"))["bodies"]
    return bodies


def run_carom(carom: str, folder: Path) -> Result:
    seconds = cpu_seconds([carom, "run", "start.json", "--quiet", "--duration", str(DURATION),
                           "--final", "end.json"], folder)
    return Result(seconds, [body["position"] for body in bodies_of(folder / "end.json")])


def write_lammps_data(folder: Path) -> None:
    bodies = list(enumerate(bodies_of(folder / "start.json"), 1))
    side = f"{-RADIUS - 1} {RADIUS + 1}"
    lines = ["drum", "", f"{COUNT} atoms", "1 atom types", f"{side} xlo xhi", f"{side} ylo yhi",
             f"0 {LENGTH} zlo zhi", "", "Atoms", ""]
    lines += [" ".join(map(str, [number, 1, 1, 6 / math.pi, *body["position"]]))
              for number, body in bodies]
    lines += ["", "Velocities", ""]
    lines += [" ".join(map(str, [number, *body["velocity"], *body.get("spin", [0, 0, 0])]))
              for number, body in bodies]
    (folder / "start.data").write_text("\n".join(lines) + "\n", "utf-8")


def run_lammps(shallower: float, folder: Path) -> Result:
    """Under F = k depth^1.5, overlaps go as k^(-2/3), and the time of a contact as their root."""
    law = f"{STIFFNESS * shallower ** 1.5} NULL {DAMPING * shallower} NULL {FRICTION} 1"
    steps = math.ceil(DURATION / STEP * math.sqrt(shallower))
    (folder / "drum.in").write_text(f"""
        atom_style sphere
        boundary f f p
        newton off
        comm_modify vel yes
        read_data start.data
        neighbor 0.2 bin
        neigh_modify delay 0 every 5
        pair_style gran/hertz/history {law}
        pair_coeff * *
        fix move all nve/sphere
        fix weight all gravity {GRAVITY} vector 0 -1 0
        variable angle equal {SPIN}*step*dt
        region drum cylinder z 0 0 {RADIUS} {-LENGTH} {2 * LENGTH} rotate v_angle 0 0 0 0 0 1
        fix drum all wall/gran/region hertz/history {law} region drum
        timestep {DURATION / steps}
        run {steps}
        write_dump all custom end.dump x y z modify format float %.9g
        """, "utf-8")
    seconds = cpu_seconds(["lmp", "-in", "drum.in", "-log", "none", "-screen", "none"], folder)
    rows = (folder / "end.dump").read_text("utf-8").splitlines()[-COUNT:]
    return Result(seconds, [[float(word) for word in row.split()] for row in rows])


def deepest_overlap(centers: list[Point]) -> float:
    cells: dict[tuple[int, ...], list[Point]] = defaultdict(list)
    deepest = max(math.hypot(x, y) + 0.5 - RADIUS for x, y, _ in centers)
    for x, y, z in centers:
        for i, j, k in itertools.product(*(range(math.floor(at) - 1, math.floor(at) + 2)
                                           for at in (x, y, z))):
            for other in cells[i, j, k % LENGTH]:
                apart = math.hypot(x - other[0], y - other[1], math.remainder(z - other[2], LENGTH))
                deepest = max(deepest, 1 - apart)
        cells[math.floor(x), math.floor(y), math.floor(z) % LENGTH].append([x, y, z])
    return deepest


def report(name: str, results: list[Result], own_seconds: float) -> None:
    """The bed's tilt, that of its centre of mass, shows that both simulate the same flow."""
    seconds = statistics.median(result.seconds for result in results)
    centers = results[0].centers
    tilt = math.atan2(sum(at[0] for at in centers), -sum(at[1] for at in centers))
    print(f"{name:16} {seconds:6.2f} s ({seconds / own_seconds:.2f})  "
          f"overlap {deepest_overlap(centers):.4f}  tilt {math.degrees(tilt):.1f} degrees")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--carom", type=Path, default=ROOT / "tools/carom")
    parser.add_argument("--repeats", type=int, default=1, metavar="N")
    arguments = parser.parse_args()
    carom = str(arguments.carom.resolve())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "pour.json").write_text(json.dumps(POUR), "utf-8")
        cpu_seconds([carom, "run", "pour.json", "--quiet", "--final", "start.json"], folder)
        write_lammps_data(folder)
        own, soft, stiff = [], [], []
        for _ in range(max(arguments.repeats, 1)):
            own.append(run_carom(carom, folder))
            soft.append(run_lammps(1, folder))
            shallower = deepest_overlap(soft[0].centers) / deepest_overlap(own[0].centers)
            stiff.append(run_lammps(shallower, folder))
    own_seconds = statistics.median(result.seconds for result in own)
    for title, results in [("carom", own), ("LAMMPS", soft), ("LAMMPS, matched", stiff)]:
        report(title, results, own_seconds)


if __name__ == "__main__":
    main()

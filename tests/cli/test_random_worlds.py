"""Seeded random scenes with moving walls, sources, meshes, concave bodies and flight.

Each must pass --verify, which sees overlaps, escapes and the energy account with code that no
solver uses. For more seeds than CI takes, set CAROM_SEEDS, such as to 100:200.
"""
import json
import math
import os
import random

import pytest

SEEDS = range(*map(int, os.environ.get("CAROM_SEEDS", "0:6").split(":")))


class Dice(random.Random):
    """Built on `random()` alone, which is the same in every version of Python."""

    def __init__(self, seed):
        super().__init__(seed)
        self.dimensions = 2 + seed % 2

    def between(self, low, high):
        return round(low + (high - low) * self.random(), 3)

    def one_of(self, *choices):
        return choices[int(len(choices) * self.random())]

    def vector(self, size):
        return [self.between(-size, size) for _ in range(self.dimensions)]

    def point(self, x, y, z=0):
        return [x, y, z][:self.dimensions]

    def cube(self, half):
        return {"min": self.dimensions * [-half], "max": self.dimensions * [half]}

    def shake(self):
        return {"amplitude": self.vector(0.1), "frequency": self.between(0.5, 4),
                "phase_deg": self.between(0, 360)}

    def spin(self, rate):
        """About z, as an upright wall needs."""
        turn = self.between(-rate, rate)
        return turn if self.dimensions == 2 else [0, 0, turn]

    def material(self):
        curve = {"speeds": [0.5, 3], "values": [0.9, 0.4]}
        return {"restitution": self.one_of(1, 0.9, 0.5, 0.2, curve),
                "friction": self.one_of(0, 0.2, 0.7)}

    def convex(self):
        size = [self.between(0.2, 0.5) for _ in range(self.dimensions)]
        return self.one_of({"type": "sphere", "radius": 0.2}, {"type": "box", "size": size},
                           {"type": "capsule", "radius": 0.12, "length": 0.3})

    def crowd(self, shape, count=5, half=1.1):
        return {"type": "random", "count": count, "max_speed": 3, "region": self.cube(half),
                "body": {"shape": shape, "orientation": "random"}}

    def gravity(self):
        return self.point(0, self.one_of(0, -9.8))


def octahedron(radius):
    points = [[radius * sign * (axis == along) for axis in range(3)]
              for along in range(3) for sign in (1, -1)]
    return {"type": "mesh", "points": points,
            "triangles": [[x, y, z] for x in (0, 1) for y in (2, 3) for z in (4, 5)]}


def lumpy_globe(dice):
    """Closed, and neither convex nor smooth: an octahedron, quartered twice and pushed about."""
    mesh = octahedron(1)
    points, triangles, middles = mesh["points"], mesh["triangles"], {}

    def middle(a, b):
        if (b, a) not in middles and (a, b) not in middles:
            middles[a, b] = middles[b, a] = len(points)
            points.append([p + q for p, q in zip(points[a], points[b])])
        return middles[a, b]

    for _ in range(2):
        triangles = [part for a, b, c in triangles
                     for ab, bc, ca in [(middle(a, b), middle(b, c), middle(c, a))]
                     for part in ([a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca])]
    radii = [dice.between(2.2, 2.6) / math.hypot(*point) for point in points]
    points = [[round(radius * x, 4) for x in point] for radius, point in zip(radii, points)]
    return {"type": "mesh", "points": points, "triangles": triangles}


def shaken_gas(dice):
    """All that the event solver takes, in either solver."""
    solver = dice.one_of("event", "step")
    floor = {"type": "plane", "point": dice.point(0, -1.5), "normal": dice.point(0, 1),
             "material": "floor", "motion": {"oscillation": dice.shake()}}
    piston = {"type": "plane", "point": dice.point(1.8, 0), "normal": dice.point(-1, 0.1),
              "motion": {"velocity": dice.point(dice.between(-0.4, 0.1), 0)}}
    baffle = {"type": "arc", "center": [-1, 0], "radius": 0.4, "from_deg": dice.between(0, 90),
              "to_deg": dice.between(180, 360)}
    return {"simulation": {"solver": solver}, "gravity": dice.gravity(),
            "defaults": {"restitution": dice.one_of(1, 0.9), "friction": dice.one_of(0, 0.2)},
            "bounds": {**dice.cube(2), **dice.one_of({}, {"temperature": 2})},
            "walls": [floor, piston, baffle],
            "pairs": [{"between": ["sand", "dust"], "collide": False},
                      {"between": ["sand", "floor"], "restitution": 0.7}],
            "layouts": [{"type": "random", "count": 8, "radius": [0.1, 0.2], "max_speed": 3,
                         "region": dice.cube(1.3), "body": {"material": material}}
                        for material in ("sand", "dust")]}


def stream(dice):
    """Two sources feed a chute, faster than there is room, and a sink empties it."""
    solver = dice.one_of("event", "step")
    shape = dice.convex() if solver == "step" else {"type": "sphere", "radius": 0.2}
    body = {"velocity": dice.point(dice.between(-1, 1), -2), "orientation": "random"}
    sink = {"type": "sink", "point": dice.point(0, -1.5), "normal": dice.point(0, 1),
            "motion": dice.one_of({}, {"oscillation": dice.shake()})}
    return {"simulation": {"solver": solver}, "gravity": dice.gravity(), "bounds": dice.cube(2),
            "defaults": dice.material() if solver == "step" else {},
            "walls": [sink, {"type": "polyline", "points": [[-2, 0.5], [0.3, -0.5]]}],
            "layouts": [{"type": "source", "count": 12, "rate": dice.between(5, 40),
                         "position": dice.point(-1, 1.5), "body": {**body, "shape": shape}},
                        {"type": "source", "count": 12, "rate": dice.between(5, 40), "body": body,
                         "radius": [0.1, 0.2],
                         "region": {"min": dice.point(-1.5, 1, -0.3),
                                    "max": dice.point(0, 1.9, 0.3)}}]}


def stiff_stream(dice):
    """Balls of real stiffness fall on an arc, and on each other, on their way to a sink."""
    arc = {"type": "arc", "center": [0, 0], "radius": 0.7, "from_deg": dice.between(100, 250),
           "to_deg": dice.between(290, 440)}
    sink = {"type": "sink", "point": dice.point(0, -1), "normal": dice.point(0, 1)}
    return {"simulation": {"impact": "hertz"}, "gravity": dice.point(0, -9.8),
            "defaults": {"young_modulus": 1e8, "friction": dice.one_of(0, 0.2)},
            "walls": [arc, sink],
            "layouts": [{"type": "source", "count": 10, "rate": 20, "radius": [0.1, 0.2],
                         "region": {"min": dice.point(-1, 1), "max": dice.point(1, 1.5)},
                         "body": {"velocity": dice.point(0, -3)}}]}


def drum(dice):
    """A turning ring or polygon, with a paddle at its middle that leaves room to pass."""
    sides = dice.one_of(5, 8, 24)
    corners = [[round(2.4 * turn(math.tau * side / sides), 4) for turn in (math.cos, math.sin)]
               for side in range(sides)]
    ring = {"type": "arc", "center": [0, 0], "radius": 2, "from_deg": 0, "to_deg": 360}
    shell = dice.one_of({"type": "polyline", "points": corners, "closed": True}, ring)
    paddle = {"position": dice.point(0, 0), "static": True, "motion": {"spin": dice.spin(6)},
              "shape": {"type": "box", "size": dice.point(1, 0.1, 9)},
              "surface_velocity": dice.one_of(dice.point(0, 0), dice.point(1, 0))}
    return {"gravity": dice.gravity(), "defaults": dice.material(), "bodies": [paddle],
            "bounds": {"min": dice.point(-9, -9, -1.2), "max": dice.point(9, 9, 1.2)},
            "walls": [{**shell, "motion": {"spin": dice.spin(3), "oscillation": dice.shake()}}],
            "layouts": [dice.crowd(dice.convex(), 3), dice.crowd(dice.convex(), 3)]}


def mesh_container(dice):
    dice.dimensions = 3
    motion = dice.one_of({}, {"spin": dice.vector(1.5)}, {"oscillation": dice.shake()})
    return {"gravity": dice.gravity(), "defaults": dice.material(),
            "walls": [{**lumpy_globe(dice), "motion": motion}],
            "layouts": [dice.crowd(dice.convex(), 3), dice.crowd(dice.convex(), 3)]}


def concave_bodies(dice):
    compound = {"type": "compound", "parts": [
        {"shape": dice.convex(), "position": dice.vector(0.25), "density": dice.between(1, 4)}
        for _ in range(3)]}
    star = {"type": "polygon", "points": [
        [round((0.2, 0.45)[corner % 2] * turn(math.tau * corner / 8), 4)
         for turn in (math.cos, math.sin)] for corner in range(8)]}
    floor = {"type": "plane", "point": dice.point(0, -1.6), "normal": dice.point(0, 1),
             "motion": dice.one_of({}, {"oscillation": dice.shake()})}
    return {"gravity": dice.gravity(), "defaults": {**dice.material(), "density": 2},
            "bounds": dice.cube(2), "walls": [floor],
            "layouts": [dice.crowd(compound, 2, 1.5),
                        dice.crowd(star if dice.dimensions == 2 else octahedron(0.4), 2, 1.5)]}


def flight(dice):
    """Balls are thrown onto a full table, and onto each other."""
    balls = [{"position": [0.9 + 0.07 * ball, dice.between(0.55, 0.7), dice.between(0.03, 0.2)],
              "velocity": [dice.between(-3, 3), dice.between(-3, 3), dice.between(-2, 2)],
              "spin": [dice.between(-50, 50) for _ in range(3)]} for ball in range(8)]
    return {"table": {"preset": "pool-9ft", "model": "full"}, "bodies": balls}


WORLDS = [shaken_gas, stream, stiff_stream, drum, mesh_container, concave_bodies, flight]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("world", WORLDS)
def test_it_verifies_whoever_watches_and_runs_on(carom, world, seed):
    scenario = world(Dice(seed))
    scenario.setdefault("simulation", {}).update(duration=1.5, seed=seed)
    summary, _ = carom.simulate(scenario, "--verify")
    assert summary["collisions"] > 0
    unwatched = carom("run", "scenario.json", "--summary", "-", "--threads", 2)
    assert json.loads(unwatched.stdout)["digest"] == summary["digest"]
    carom("run", "final.json", "--verify", "--duration", 0.2, "--summary", "-")

"""A small engine for `carom check --engine`: discs in open space, one collision at a time.

It is exact for a lone hit. Where two balls strike a third at once, it takes the pairs in turn.
"""
import csv
import itertools
import json
import math
import sys


def time_to_contact(a, b):
    offset, closing = b["r"] - a["r"], b["v"] - a["v"]
    approach = -(offset * closing.conjugate()).real
    gap = abs(offset) ** 2 - (a["radius"] + b["radius"]) ** 2
    discriminant = approach ** 2 - abs(closing) ** 2 * gap
    if approach <= 1e-12 or discriminant <= 0:
        return math.inf
    return max(0, gap / (approach + math.sqrt(discriminant)))


def collide(a, b):
    normal = (b["r"] - a["r"]) / abs(b["r"] - a["r"])
    approach = ((a["v"] - b["v"]) * normal.conjugate()).real
    restitution = min(a["restitution"], b["restitution"])
    impulse = (1 + restitution) * approach / (1 / a["mass"] + 1 / b["mass"])
    a["v"] -= impulse / a["mass"] * normal
    b["v"] += impulse / b["mass"] * normal


def advance(bodies, duration):
    """A collision at the very end is taken too, since a frame shows the state after it."""
    while True:
        pair = min(itertools.combinations(bodies, 2), key=lambda pair: time_to_contact(*pair))
        wait = time_to_contact(*pair)
        for body in bodies:
            body["r"] += min(wait, duration) * body["v"]
        if wait > duration + 1e-12:
            return
        collide(*pair)
        duration -= min(wait, duration)


def main():
    scenario = json.load(sys.stdin)
    settings, bodies = scenario["simulation"], scenario["bodies"]
    for body in bodies:
        body["r"], body["v"] = complex(*body["position"]), complex(*body["velocity"])

    table = csv.writer(sys.stdout)
    table.writerow(["t", "id", "x", "y", "vx", "vy"])
    interval, duration = settings["sample_interval"], settings["duration"]
    now = 0
    for frame in range(math.ceil(duration / interval - 1e-9) + 1):
        before, now = now, min(frame * interval, duration)
        advance(bodies, now - before)
        for body in bodies:
            r, v = body["r"], body["v"]
            table.writerow([settings["start_time"] + now, body["id"],
                            r.real, r.imag, v.real, v.imag])


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Plot what `carom run` writes to a pipe, as CSV: paths from a trajectory, or energy from totals.

  carom run SCENARIO --frames-at-collisions | plot.py paths.png
  carom run SCENARIO --totals -             | plot.py energy.pdf
"""
import argparse
import csv
import sys
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from matplotlib import pyplot  # type: ignore

Row = dict[str, str]

MOST_NAMED_PATHS = 16


def plot_paths(axes: Any, rows: Iterable[Row], across: str, up: str) -> None:
    paths: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for row in rows:
        paths[row["id"]].append((float(row[across]), float(row[up])))
    lines = [axes.plot(*zip(*points), marker="o", markevery=[-1], linewidth=1.2)[0]
             for points in paths.values()]
    axes.set(xlabel=across, ylabel=up)
    axes.set_aspect("equal", adjustable="datalim")
    if len(paths) <= MOST_NAMED_PATHS:
        legend = axes.legend(lines, ["id"] * len(lines), loc="upper left", bbox_to_anchor=(1, 1))
        # Given as labels, ids that start with _ would be dropped, and those with $ be typeset.
        for text, body in zip(legend.get_texts(), paths):
            text.set_text(body.replace("$", r"\$"))


def plot_energy(axes: Any, rows: Iterable[Row]) -> None:
    table = list(rows)
    times = [float(row["t"]) for row in table]
    for name, style in (("kinetic", "-"), ("potential", "-"), ("energy", "k--")):
        axes.plot(times, [float(row[name]) for row in table], style, label=name)
    axes.set(xlabel="t", ylabel="energy")
    axes.legend()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("picture", nargs="?", help="the file to write; without it, a window opens")
    parser.add_argument("--axes", choices=["xy", "xz", "yz"], default="xy",
                        help="the plane in which paths are drawn (default xy)")
    arguments = parser.parse_args()

    rows = csv.DictReader(open(sys.stdin.fileno(), encoding="utf-8-sig", newline=""), restval="")
    columns = set(rows.fieldnames or [])
    figure, axes = pyplot.subplots(layout="constrained")
    axes.grid(color="0.9")
    try:
        if "energy" in columns:
            plot_energy(axes, rows)
        elif columns >= {"id", *arguments.axes}:
            plot_paths(axes, rows, *arguments.axes)
        else:
            parser.error(f"standard input holds neither totals nor a trajectory with the columns "
                         f"id, {', '.join(arguments.axes)}, as CSV")
    except ValueError as error:
        parser.error(f"standard input, line {rows.line_num}: {error}")

    if not arguments.picture:
        pyplot.show()
        return
    try:
        figure.savefig(arguments.picture, dpi=200)
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Fail unless includes under src/ point one way, and each library stays in its layer."""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = ["math", "geometry", "model", "impact", "engine", "io", "analysis", "render", "cli"]

# The lowest layer that may include a header whose name starts so.
FIRST_ALLOWED = {"nlohmann/": "io", "filesystem": "io", "fstream": "io", "iostream": "io",
                 "unicode/": "io", "fast_float/": "io",
                 "cairo": "render", "cgif": "render", "turbojpeg": "render",
                 "meshoptimizer": "render", "CLI/": "cli"}

INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')


def needed_layer(quote: str, header: str) -> str | None:
    """The layer that an include belongs to; None if it is written so that nobody can tell."""
    if header.startswith("carom/"):
        folder = header.split("/")[1]
        return folder if folder in LAYERS else None
    if quote == '"':
        return None
    return next((layer for start, layer in FIRST_ALLOWED.items() if header.startswith(start)),
                LAYERS[0])


def faults(source: Path) -> Iterator[str]:
    for rank, layer in enumerate(LAYERS):
        for path in sorted((source / layer).rglob("*.[ch]pp")):
            for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
                if include := INCLUDE.match(line):
                    needed = needed_layer(*include.groups())
                    if needed is None or LAYERS.index(needed) > rank:
                        yield f"{path}:{number}: {layer}/ may not include {include[2]}"


def main() -> int:
    source = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent / "src"
    found = list(faults(source))
    print("\n".join(found) or "Includes point one way.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())

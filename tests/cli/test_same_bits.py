"""Chaotic scenes give pinned bits, whatever built carom and wherever it runs."""
import hashlib
import json
from pathlib import Path

import pytest

PINNED = Path(__file__).parent.parent / "pinned"

# For each scene: the summary's digest, and a hash of every byte of every output.
PINS = {name: (digest, output) for name, digest, output in
        map(str.split, (PINNED / "digests.txt").read_text().splitlines())}

CONDITIONS = {
    "plain": ({}, []),
    "vectors-off": ({"CAROM_VECTORS": "off",
                     "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4"}, []),
    "avx2-threads-locale": ({"CAROM_VECTORS": "avx2", "LC_ALL": "de_DE.UTF-8"}, ["--threads", "3"]),
}


@pytest.mark.parametrize("condition", [
    pytest.param(name, marks=[pytest.mark.threaded] if "--threads" in options else [])
    for name, (_, options) in CONDITIONS.items()])
@pytest.mark.parametrize("scene", sorted(PINNED.glob("*.json")), ids=lambda path: path.stem)
def test_pinned_bits(carom, scene, condition):
    environment, options = CONDITIONS[condition]
    outputs = {"trajectory": "t.csv", "collisions": "c.csv", "totals": "e.csv",
               "summary": "s.json", "final": "f.json"}
    flags = [word for kind, name in outputs.items() for word in (f"--{kind}", name)]
    carom("run", scene, *flags, *options, env=environment)

    written = b"".join((carom.folder / name).read_bytes() for name in outputs.values())
    digest = json.loads((carom.folder / "s.json").read_text())["digest"]
    got = (digest, hashlib.sha256(written).hexdigest()[:16])
    assert got == PINS.get(scene.stem), f"now: {scene.stem} {got[0]} {got[1]}"

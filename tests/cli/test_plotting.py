"""The plotting scripts, and every recipe of docs/plotting.md as it is written."""
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

pytestmark = pytest.mark.external

ROOT = Path(__file__).resolve().parents[2]
RECIPES = re.findall(r"```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?",
                     (ROOT / "docs" / "plotting.md").read_text(encoding="utf-8"), re.DOTALL)
SIGNATURES = {"svg": b"<?xml", "png": b"\x89PNG", "pdf": b"%PDF"}
SCRIPTS = {"gnuplot": "gnuplot -c tools/plot.gp", "matplotlib": "python3 tools/plot.py"}


@pytest.fixture
def shell(carom):
    """Runs bash in a folder that looks like the repository, with this carom and this Python."""
    for name in ("scenarios", "tools"):
        (carom.folder / name).symlink_to(ROOT / name)
    (carom.folder / "bin").mkdir()
    (carom.folder / "bin" / "carom").symlink_to(carom.binary)
    path = os.pathsep.join([str(carom.folder / "bin"), os.path.dirname(sys.executable),
                            os.environ["PATH"]])
    carom.write("svg.fonttype: none\n", "matplotlibrc")

    def run(script, status=0):
        done = subprocess.run(["bash", "-euo", "pipefail", "-c", script], cwd=carom.folder,
                              env={**os.environ, "PATH": path, "MPLBACKEND": "agg"},
                              stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stderr
        return done
    return run


@pytest.mark.parametrize("script, printed", RECIPES, ids=map(str, range(len(RECIPES))))
def test_recipe_runs_as_written(carom, shell, script, printed):
    done = shell(script)
    assert "warning" not in done.stderr.lower()
    assert done.stdout.split() == printed.split()
    pictures = re.findall(r"(\w+\.(svg|png|pdf))", script)
    assert pictures or printed
    for name, kind in pictures:
        content = (carom.folder / name).read_bytes()
        assert content.startswith(SIGNATURES[kind]) and len(content) > 4000


@pytest.mark.parametrize("script", SCRIPTS.values(), ids=SCRIPTS)
def test_each_body_gets_a_line_under_its_own_name(carom, shell, script):
    ids = ["a b", "_x^2 $y$", "`date`"]
    carom.write({"bodies": [{"id": name, "position": [3 * i, 0], "velocity": [i, 1]}
                            for i, name in enumerate(ids)]})
    shell(f"carom run scenario.json | {script} paths.svg")
    texts = {"".join(text.itertext()).strip()
             for text in ElementTree.parse(carom.folder / "paths.svg").iterfind(".//{*}text")}
    assert texts >= set(ids)


@pytest.mark.parametrize("script", SCRIPTS.values(), ids=SCRIPTS)
def test_other_input_is_refused(carom, shell, script):
    done = shell(f"carom run scenarios/two-hit-one-45.json --summary - | {script} a.svg", status=2)
    assert "standard input holds neither" in done.stderr
    assert not (carom.folder / "a.svg").exists()


def test_ase_reads_the_cell_and_every_frame(carom):
    import ase.io
    carom.write({"simulation": {"duration": 1, "timestep": 0.25},
                 "bounds": {"min": [0, 0, 0], "max": [4, 5, 6], "periodic": [True, False, False]},
                 "bodies": [{"position": [3, 2, 2], "velocity": [2, 0, 1], "radius": 0.25}]})
    carom("run", "scenario.json", "--trajectory", "run.xyz")
    frames = ase.io.read(carom.folder / "run.xyz", index=":")
    assert [frame.info["Time"] for frame in frames] == [0, 0.25, 0.5, 0.75, 1]
    last = frames[-1]
    assert last.cell.lengths().tolist() == [4, 5, 6]
    assert last.pbc.tolist() == [True, False, False]
    assert last.positions.tolist() == [pytest.approx([1, 2, 3])]
    assert last.arrays["velo"].tolist() == [[2, 0, 1]]
    assert last.arrays["radius"].tolist() == [0.25]

"""The commands of docs/batches.md work as printed, and so does the GNU parallel recipe."""
import os
import re
import subprocess
import sys

import pytest

pytestmark = pytest.mark.external


def run_in(carom, command):
    environment = {**os.environ, "PATH": f"{carom.binary.parent}:{os.environ['PATH']}",
                   "PARALLEL_HOME": str(carom.folder)}
    done = subprocess.run(command, cwd=carom.folder, env=environment, capture_output=True,
                          encoding="utf-8", timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_page_runs_from_top_to_bottom(carom):
    page = (carom.root / "docs/batches.md").read_text(encoding="utf-8")
    page = page.replace("--seeds 10000 ", "--seeds 20 ")
    printed, shown = [], []
    for language, text in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "sh":
            run_in(carom, ["sh", "-ec", text])
        elif language == "python":
            printed.append(run_in(carom, [sys.executable, "-c", text]))
        else:
            shown.append(text)

    windows, chances, conversation = printed
    assert windows == shown[0]
    assert (carom.folder / "angles.png").read_bytes().startswith(b"\x89PNG")
    assert conversation == "0.5 False\n1 False\n1.5 True\n"

    # The first 20 racks are a sample of the page's 10,000: over ten speeds, a mean within 12 points
    # is about three standard errors.
    few, many = ([float(p) for p in re.findall(r"([\d.]+)% ±", text)]
                 for text in (chances, shown[2]))
    assert len(few) == len(many) == 10
    assert sum(few) / 10 == pytest.approx(sum(many) / 10, abs=12)


def test_gnu_parallel_gives_the_unsharded_table(carom):
    options = [carom.gallery / "two-hit-one-45.json", "--vary", 'name="{} $HOME",b', "--seeds", "4",
               "--report", "bodies.*.position"]
    run_in(carom, [carom.root / "tools/sweep-parallel.sh", "3", "all runs.csv", *options])
    assert (carom.folder / "all runs.csv").read_text() == carom("sweep", *options).stdout
    assert not (carom.folder / "all runs.csv.shards").exists()

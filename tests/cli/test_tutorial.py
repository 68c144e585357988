"""The commands of docs/tutorial.md print what the page shows, and docs/moving.md's scene holds."""
import os
import re
import subprocess

import pytest

NUMBER = re.compile(r"-?\d+\.?\d*(?:e-?\d+)?")


def page(carom, name):
    return (carom.root / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.external
def test_the_tutorial_runs_from_top_to_bottom(carom):
    steps = re.findall(r"```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?", page(carom, "tutorial.md"),
                       re.DOTALL)
    environment = {**os.environ, "PATH": f"{carom.binary.parent}:{os.environ['PATH']}"}
    for script, shown in steps:
        done = subprocess.run(["bash", "-euo", "pipefail", "-c", script], cwd=carom.folder,
                              env=environment, capture_output=True, encoding="utf-8", timeout=300)
        assert done.returncode == 0 and done.stderr == "", done.stderr
        if shown:
            assert NUMBER.sub("#", done.stdout) == NUMBER.sub("#", shown)
            got, want = ([float(n) for n in NUMBER.findall(text)] for text in (done.stdout, shown))
            assert got == pytest.approx(want, abs=1e-12)
    for name, start in [("drop.svg", "<svg"), ("height.svg", "<svg"),
                        ("carom-report.xml", "<testcase")]:
        assert start in (carom.folder / name).read_text(encoding="utf-8")


def test_the_conveyor_of_the_manual_delivers(carom):
    scenario = re.search(r"```json\n(.*?)```", page(carom, "moving.md"), re.DOTALL)[1]
    assert "1 passed" in carom("check", carom.write(scenario), "--verify").stdout

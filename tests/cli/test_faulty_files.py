"""Outputs on file systems that fail late, cannot replace a file, or lose blocks in a crash."""
import os
import subprocess
import sys
from pathlib import Path

import pytest

BALL = {"simulation": {"duration": 1}, "bodies": [{"position": [0, 0], "velocity": [1, 0]}]}
SWEEP = ["sweep", "scenario.json", "--vary", "drag=0:9"]


@pytest.fixture(autouse=True)
def scenario(carom):
    carom.write(BALL)


@pytest.fixture(scope="module")
def preload(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("preloads a library that calls Linux")
    library = tmp_path_factory.mktemp("preload") / "faulty_files.so"
    subprocess.run(["cc", "-shared", "-fPIC", Path(__file__).with_name("faulty_files.c"),
                    "-o", library], check=True)
    return {"LD_PRELOAD": str(library), "ASAN_OPTIONS": "verify_asan_link_order=0"}


def test_a_sweep_whose_close_fails_keeps_its_partial_name_and_resumes(carom, preload):
    done = carom(*SWEEP, "-o", "out.csv", env={**preload, "FAIL_CLOSE": "run,"}, status=3)
    assert "quota" in done.stderr and not (carom.folder / "out.csv").exists()
    carom(*SWEEP, "-o", "out.csv", "--resume")
    assert (carom.folder / "out.csv").read_text() == carom(*SWEEP).stdout


def test_no_output_gets_its_name_until_all_are_closed(carom, preload):
    old = carom.write("precious", "old.csv")
    carom("run", "scenario.json", "--trajectory", old, "--totals", "totals.csv",
          env={**preload, "FAIL_CLOSE": "kinetic"}, status=3)
    assert old.read_text() == "precious"
    assert sorted(os.listdir(carom.folder)) == ["old.csv", "scenario.json"]


@pytest.mark.parametrize("command, option", [(["run", "scenario.json"], "--trajectory"),
                                             (SWEEP, "-o")])
def test_a_file_that_cannot_be_replaced_is_written_in_place(carom, preload, command, option):
    old = carom.write("longer than the new content\n" * 1000, "old.csv")
    carom(*command, option, old, env={**preload, "FAIL_RENAME": "1"})
    assert old.read_text() == carom(*command).stdout
    assert sorted(os.listdir(carom.folder)) == ["old.csv", "scenario.json"]


@pytest.mark.parametrize("extension", ["csv", "jsonl"])
def test_a_sweep_resumes_from_before_its_nul_bytes(carom, extension):
    whole = carom(*SWEEP, "--format", extension).stdout.encode()
    row = whole.index(b"\n", len(whole) // 2) + 1
    for kept, lost, tail in [(0, 4096, b""), (row, 1, b""), (row, 4096, b""), (row + 9, 300, b""),
                             (row + 30, 20, whole[row + 50:]), (len(whole), 7, b"")]:
        carom.write(whole[:kept] + bytes(lost) + tail, f"out.{extension}.partial")
        carom(*SWEEP, "-o", f"out.{extension}", "--resume")
        assert (carom.folder / f"out.{extension}").read_bytes() == whole
        (carom.folder / f"out.{extension}").unlink()

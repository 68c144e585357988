"""What release 1 wrote, and what was written for it, keeps working. Nothing in saved/ may change.

The dice lie in lasting contact and the gas is chaotic, so a later release may end them otherwise.
Their files need only load.
"""
import json
import re
import shutil
from pathlib import Path

import pytest

SAVED = Path(__file__).parent / "saved"
EXACT = ["pair", "room", "shot"]
CHAOTIC = ["dice", "gas"]
SWEEP = ["--vary", "defaults.restitution=0.3,0.6", "--seeds", "2", "--report", "first_collision"]


@pytest.fixture(autouse=True)
def saved_files(carom):
    shutil.copytree(SAVED, carom.folder, dirs_exist_ok=True)


def text(path):
    return path.read_text(encoding="utf-8")


def assert_contains(new, old, path=""):
    """Every value of `old` is in `new`, which may have gained keys."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{path}.{key}"
            assert_contains(new[key], value, f"{path}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), path
        for index, value in enumerate(old):
            assert_contains(new[index], value, f"{path}[{index}]")
    else:
        assert new == (pytest.approx(old, abs=1e-12) if isinstance(old, float) else old), path


def test_every_option_is_still_offered(carom):
    for command, *options in map(str.split, text(SAVED / "options.txt").splitlines()):
        assert set(options) <= set(re.findall(r"--[a-z-]+", carom(command, "--help").stdout))


@pytest.mark.parametrize("name", EXACT)
def test_a_baseline_still_holds(carom, name):
    assert "baseline" in carom("check", f"{name}.json").stdout


@pytest.mark.parametrize("name", CHAOTIC)
def test_a_baseline_of_chaos_loads(carom, name):
    # Made to differ whatever the release: status 1 is a difference, and 2 an unreadable file.
    done = carom("check", f"{name}.json", "--set", "drag=0.1", status=1)
    assert "first divergence" in done.stdout


@pytest.mark.parametrize("name", EXACT)
def test_a_summary_keeps_its_values(carom, name):
    summary, _ = carom.simulate(f"{name}.json")
    assert_contains(summary, json.loads(text(SAVED / f"{name}.summary.json")))


@pytest.mark.parametrize("name", EXACT + CHAOTIC)
def test_a_final_state_opens_whole(carom, name):
    carom("run", f"{name}.final.json", "--duration", 0, "--final", "again.json")
    saved = json.loads(text(SAVED / f"{name}.final.json"))
    saved["simulation"]["duration"] = 0
    assert_contains(json.loads(text(carom.folder / "again.json")), saved)


@pytest.mark.parametrize("scenario, table, saved", [
    ("room.final.json", "trajectory", "room.continued.csv"),
    ("room.json", "totals", "room.totals.csv"),
    *[("room.json", table, f"room.{table}.{extension}")
      for table in ["trajectory", "collisions"] for extension in ["csv", "json", "jsonl"]]])
def test_a_table_is_written_and_read_as_it_was(carom, scenario, table, saved):
    carom("run", scenario, f"--{table}", f"new.{saved}")
    assert text(carom.folder / f"new.{saved}") == text(SAVED / saved)
    carom("diff", saved, f"new.{saved}")


@pytest.mark.parametrize("extension", ["csv", "jsonl"])
class TestSweeps:
    @pytest.mark.parametrize("name", ["room", "dice"])
    def test_shards_merge(self, carom, name, extension):
        done = carom("merge", f"{name}.shard-1.{extension}", f"{name}.shard-0.{extension}")
        assert done.stdout == text(SAVED / f"{name}.sweep.{extension}")

    def test_a_shard_merges_with_a_new_one(self, carom, extension):
        carom("sweep", "room.json", *SWEEP, "--shard", "1/2", "-o", f"new.{extension}")
        done = carom("merge", f"room.shard-0.{extension}", f"new.{extension}")
        assert done.stdout == text(SAVED / f"room.sweep.{extension}")

    @pytest.mark.parametrize("name", ["room", "dice"])
    def test_a_partial_sweep_resumes(self, carom, name, extension):
        table = carom.folder / f"{name}.sweep.{extension}"
        whole = text(table).splitlines()
        table.unlink()
        carom("sweep", f"{name}.json", *SWEEP, "-o", table, "--resume")
        *kept, last = text(table).splitlines()
        assert kept == whole[:-1]
        assert last == whole[-1] or name in CHAOTIC
        assert carom("merge", table).stdout == text(table)

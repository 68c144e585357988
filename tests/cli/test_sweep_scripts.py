"""The scripts that run a sweep in shards never pass off one sweep's rows as another's."""
import os
import subprocess

import pytest

# Runs a job at once, and every task of an array but the one that LOST names.
SBATCH = """#!/bin/sh
last=0
while :; do
    case $1 in
    --parsable) shift ;;
    --array) last=${2#0-} && shift 2 ;;
    --*) shift 2 ;;
    *) break ;;
    esac
done
for task in $(seq 0 "$last"); do
    [ "$task" = "${LOST:-}" ] || SLURM_ARRAY_TASK_ID=$task "$@" >&2
done
echo 1
"""
OLD = ["--vary", "drag=0,1,2"]
NEW = ["--vary", "drag=3,4,5"]


@pytest.fixture(params=["slurm", pytest.param("parallel", marks=pytest.mark.external)])
def script(carom, request):
    carom.write({"simulation": {"duration": 1}, "bodies": [{"position": [0, 0]}]})
    carom.write(SBATCH, "bin/sbatch").chmod(0o755)

    def run(shards, options, **variables):
        """Returns the table, if there is one."""
        environment = {**os.environ, **variables, "CAROM": str(carom.binary),
                       "PATH": f"{carom.folder}/bin:{os.environ['PATH']}",
                       "PARALLEL_HOME": str(carom.folder)}
        table = carom.folder / "all.csv"
        table.unlink(missing_ok=True)
        run.done = subprocess.run([carom.root / f"tools/sweep-{request.param}.sh", str(shards),
                                   table.name, "scenario.json", *options], cwd=carom.folder,
                                  env=environment, capture_output=True, encoding="utf-8")
        return table.read_text() if table.exists() else None
    run.name = request.param
    return run


def leave_shards(carom, options):
    (carom.folder / "all.csv.shards").mkdir()
    for index in range(2):
        carom("sweep", "scenario.json", *options, "--shard", f"{index}/2",
              "-o", f"all.csv.shards/{index}.csv")


def test_new_options_and_the_old_name_give_the_new_sweep(carom, script):
    assert script(3, OLD) == carom("sweep", "scenario.json", *OLD).stdout
    assert script(2, NEW) == carom("sweep", "scenario.json", *NEW).stdout


def test_the_unmerged_shards_of_another_sweep_are_neither_merged_nor_lost(carom, script):
    leave_shards(carom, OLD)
    assert script(2, NEW) is None
    assert "different sweep" in script.done.stderr and "is not written" in script.done.stderr
    assert script.done.returncode == (2 if script.name == "parallel" else 0)
    assert script(2, OLD) == carom("sweep", "scenario.json", *OLD).stdout


def test_shards_with_failed_runs_are_merged(carom, script):
    options = ["--vary", "drag=0,-1,2"]
    assert script(2, options) == carom("sweep", "scenario.json", *options, status=3).stdout


@pytest.mark.parametrize("script", ["slurm"], indirect=True)
def test_a_lost_task_is_made_up_by_the_same_command(carom, script):
    assert script(2, OLD, LOST="1") is None
    assert script(2, OLD) == carom("sweep", "scenario.json", *OLD).stdout

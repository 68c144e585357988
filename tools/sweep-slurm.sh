#!/bin/sh
# Runs `carom sweep` as a Slurm job array, one shard to a task, and merges the shards afterwards.
#
#     tools/sweep-slurm.sh SHARDS OUTPUT SCENARIO [SWEEP OPTION...]
#
# The working folder must be shared with the nodes. CAROM names the program, and CPUS the cores of
# each task (default 1). sbatch takes its other settings from SBATCH_PARTITION, SBATCH_TIMELIMIT and
# their kin. Tasks resume, so after a time limit or a lost node, give the same command again.
set -eu
export CAROM="${CAROM:-carom}"

case "${1:-}" in
--task)
    shards=$2 output=$3
    shift 3
    exec "$CAROM" sweep "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --resume \
        --jobs "${SLURM_CPUS_PER_TASK:-1}" -o "$output.shards/$SLURM_ARRAY_TASK_ID.${output##*.}"
    ;;
--merge)
    exec "$CAROM" merge -o "$2" -- "$2".shards/*."${2##*.}"
    ;;
esac

: "${3:?usage: SHARDS OUTPUT SCENARIO [SWEEP OPTION...]}"
case "$1:${2##*.}" in
[1-9]*:csv | [1-9]*:jsonl) ;;
*) echo "$0: expected a number of shards, then a .csv or .jsonl file" >&2 && exit 2 ;;
esac

shards=$1 output=$2
mkdir -p -- "$output.shards"
array=$(sbatch --parsable --job-name carom-sweep --array "0-$((shards - 1))" \
    --cpus-per-task "${CPUS:-1}" --output "$output.shards/%a.log" "$0" --task "$@")
array=${array%%;*}

# After any ending: a shard with failed runs is still whole, and merge names what is missing.
merge=$(sbatch --parsable --job-name carom-merge --dependency "afterany:$array" \
    --output "$output.shards/merge.log" "$0" --merge "$output")
echo "job $array makes $shards shards, then job ${merge%%;*} writes $output" >&2

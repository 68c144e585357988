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

# A file in the folder may be another sweep's, so only a shard that its task has marked is merged.
case "${1:-}" in
--task)
    shards=$2 shard=$3.shards/$SLURM_ARRAY_TASK_ID.${3##*.}
    shift 3
    status=0
    "$CAROM" sweep "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --resume \
        --jobs "${SLURM_CPUS_PER_TASK:-1}" -o "$shard" || status=$?
    # Status 3 without a partial file means that the shard is whole, though some of its runs failed.
    case $status in 0 | 3) [ -e "$shard.partial" ] || : >"$shard.whole" ;; esac
    exit "$status"
    ;;
--merge)
    shards=$2 output=$3
    set --
    for index in $(seq 0 "$((shards - 1))"); do
        shard=$output.shards/$index.${output##*.}
        if [ ! -e "$shard.whole" ]; then
            echo "shard $index is not done, so $output is not written; see $index.log" >&2
            exit 3
        fi
        set -- "$@" "$shard"
    done
    "$CAROM" merge -o "$output" -- "$@"
    : >"$output.shards/merged"
    exit
    ;;
esac

: "${3:?usage: SHARDS OUTPUT SCENARIO [SWEEP OPTION...]}"
case "$1:${2##*.}" in
[1-9]*:csv | [1-9]*:jsonl) ;;
*) echo "$0: expected a number of shards, then a .csv or .jsonl file" >&2 && exit 2 ;;
esac

shards=$1 output=$2
mkdir -p -- "$output.shards"
rm -f -- "$output.shards"/*.whole
if [ -e "$output.shards/merged" ]; then # the last sweep is over, and this is a new one
    rm -f -- "$output.shards"/*."${output##*.}" "$output.shards"/*.log "$output.shards/merged"
fi
array=$(sbatch --parsable --job-name carom-sweep --array "0-$((shards - 1))" \
    --cpus-per-task "${CPUS:-1}" --output "$output.shards/%a.log" "$0" --task "$@")
array=${array%%;*}

# After any ending, because a shard with failed runs is still whole.
merge=$(sbatch --parsable --job-name carom-merge --dependency "afterany:$array" \
    --output "$output.shards/merge.log" "$0" --merge "$shards" "$output")
echo "job $array makes $shards shards, then job ${merge%%;*} writes $output" >&2

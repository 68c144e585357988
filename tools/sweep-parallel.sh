#!/bin/sh
# Runs `carom sweep` in shards under GNU parallel, and merges them.
#
#     tools/sweep-parallel.sh SHARDS OUTPUT SCENARIO [SWEEP OPTION...]
#
# CAROM names the program. GNU parallel takes its own options from PARALLEL, so with
# PARALLEL='--sshlogin a,b --workdir .' the shards run on two hosts that share the working folder.
# Shards resume, so after an interruption, give the same command again.
set -eu
carom=${CAROM:-carom}

: "${3:?usage: SHARDS OUTPUT SCENARIO [SWEEP OPTION...]}"
case "$1:${2##*.}" in
[1-9]*:csv | [1-9]*:jsonl) ;;
*) echo "$0: expected a number of shards, then a .csv or .jsonl file" >&2 && exit 2 ;;
esac

shards=$1 output=$2
shift 2
folder=$output.shards
extension=${output##*.}
mkdir -p -- "$folder"
rm -f -- "$folder"/*.status

# A file in the folder may be another sweep's, so each task leaves its exit status as its witness.
# shellcheck disable=SC2016
task='shard=$1; shift; "$@" -o "$shard"; echo $? >"$shard.status"'
seq 0 "$((shards - 1))" | parallel --quote -I @SHARD@ sh -c "$task" sh "$folder/@SHARD@.$extension" \
    "$carom" sweep "$@" --jobs 1 --resume --shard "@SHARD@/$shards" || true

# Status 3 without a partial file means that the shard is whole, though some of its runs failed.
status=0
set --
for index in $(seq 0 "$((shards - 1))"); do
    shard=$folder/$index.$extension
    ended=$(cat -- "$shard.status" 2>/dev/null || true)
    if [ "$ended" = 3 ] && [ ! -e "$shard.partial" ]; then
        status=3
    elif [ "$ended" != 0 ]; then
        echo "$0: shard $index is not done, so $output is not written. To finish, give the same" \
            "command again; for another sweep, delete $folder" >&2
        [ "$ended" = 2 ] && exit 2
        exit 3
    fi
    set -- "$@" "$shard"
done
"$carom" merge -o "$output" -- "$@"
rm -- "$@" "$folder"/*.status
rmdir -- "$folder" || true
exit "$status"

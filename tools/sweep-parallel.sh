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

# A shard with failed runs is still whole, so the merge is tried in any case.
status=0
seq 0 "$((shards - 1))" | parallel --quote -I @SHARD@ "$carom" sweep "$@" --jobs 1 --resume \
    --shard "@SHARD@/$shards" -o "$folder/@SHARD@.$extension" || status=3
"$carom" merge -o "$output" -- "$folder"/*."$extension"
rm -- "$folder"/*."$extension"
rmdir -- "$folder"
exit "$status"

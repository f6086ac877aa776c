#!/usr/bin/env bash
# Times the maple command as a whole process. It needs bash 5, GNU time, tshark and taskset.
# The argument, if any, is the absolute path of another build to compare the start-up time with.
set -euo pipefail
cd "$(dirname "$0")/../.."
dir=$(mktemp -d)
trap 'rm -r "$dir"' EXIT
go build -o "$dir/maple" ./cmd/maple
go run ./internal/bench/captures "$dir"
cp testdata/{gms83,classic300}-session.pcapng "$dir"
if (($#)); then ln -s "$1" "$dir/other"; fi
cd "$dir"

# run takes a command line as one argument. Deleting the last output is not part of its time.
run() {
  local words
  read -ra words <<<"$1"
  rm -f out.*
  local start=${EPOCHREALTIME//[.,]/}
  "${words[@]}" >/dev/null 2>errors || { cat errors >&2 && return 1; }
  echo $((${EPOCHREALTIME//[.,]/} - start))
}

# compare ROUNDS COMMAND... prints each command's median time and its peak memory. The commands take
# turns, so a slow minute of the machine slows them all.
compare() {
  local rounds=$1 commands=("${@:2}") i median
  rm -f times.*
  for _ in $(seq "$rounds"); do
    for i in "${!commands[@]}"; do run "${commands[i]}" >>"times.$i"; done
  done
  for i in "${!commands[@]}"; do
    median=$(sort -n "times.$i" | sed -n "$((rounds / 2 + 1))p")
    run "/usr/bin/time -o peak -f %M ${commands[i]}" >/dev/null
    printf '%6d.%d ms %4d MiB  %s\n' $((median / 1000)) $((median / 100 % 10)) $(($(<peak) / 1024)) "${commands[i]}"
  done
  echo
}

for small in {gms83,classic300}-session.pcapng; do
  compare 101 "./maple analyze $small" ${1:+"./other analyze $small"}
done
compare 15 "./maple "{analyze,dump,"dump --json","report -o out.html","export -o out."{pcapng,jsonl,msb}}" session.pcapng" \
  "tshark -r session.pcapng -q -z follow,tcp,raw,0"
compare 5 "./maple "{analyze,dump,"dump --json","dump --find 2000000"}" "{session,tenfold}.pcapng
compare 3 "taskset -c "{0-1,0}" ./maple analyze many.pcapng"
cmp <(taskset -c 0-1 ./maple analyze --json many.pcapng) <(taskset -c 0 ./maple analyze --json many.pcapng)
echo "one core and two give the same output"

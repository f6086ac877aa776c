#!/usr/bin/env bash
# Times the maple command as a whole process. It needs hyperfine, GNU time, tshark and taskset.
# The argument, if any, is the absolute path of another build to compare the start-up time with.
set -euo pipefail
cd "$(dirname "$0")/../.."
dir=$(mktemp -d)
trap 'rm -r "$dir"' EXIT
go build -o "$dir/maple" ./cmd/maple
go run ./internal/bench/captures "$dir"
cp testdata/{gms83,classic300}-session.pcapng "$dir"
cd "$dir"

compare() { hyperfine --shell=none --style basic --warmup 1 --runs 7 "$@"; }

for small in gms83-session.pcapng classic300-session.pcapng; do
  hyperfine --shell=none --style basic --warmup 5 --runs 50 "./maple analyze $small" ${1:+"$1 analyze $small"}
done
compare "./maple analyze session.pcapng" "tshark -r session.pcapng -q -z follow,tcp,raw,0"
compare --prepare "rm -f out.html out.pcapng out.jsonl out.msb" \
  "./maple "{analyze,dump,"dump --json","report -o out.html","export -o out."{pcapng,jsonl,msb}}" session.pcapng"
/usr/bin/time -f "report: peak %M KiB" ./maple report -o out.html session.pcapng
/usr/bin/time -f "export: peak %M KiB" ./maple export -o out.pcapng session.pcapng
for command in "analyze" "dump" "dump --json"; do
  compare "./maple $command session.pcapng" "./maple $command tenfold.pcapng"
  for file in session tenfold; do
    # shellcheck disable=SC2086 # the command is two words
    /usr/bin/time -f "$command $file: peak %M KiB" ./maple $command $file.pcapng >/dev/null
  done
done
compare "taskset -c 0,1 ./maple analyze many.pcapng" "taskset -c 0 ./maple analyze many.pcapng"
cmp <(taskset -c 0,1 ./maple analyze --json many.pcapng) <(taskset -c 0 ./maple analyze --json many.pcapng)
echo "one core and two give the same output"

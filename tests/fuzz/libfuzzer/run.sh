#!/usr/bin/env bash
# run.sh BUILD TARGET [FLAG...] runs one fuzzer from the repository's root; see `make fuzz`.
set -euo pipefail
shopt -s nullglob
build=$1
target=$2
corpus=$build/corpus/$target

# Short inputs run fast. libFuzzer cuts longer seeds short.
case $target in
listing) longest=3000 ;;
config) longest=1500 ;;
launch | cubin) longest=40000 ;;
tensor | channel) longest=100 ;;
*) longest=1200 ;;
esac

mkdir -p "$corpus" "$build/findings"
while read -r name pattern; do
    [[ $name == "$target" ]] || continue
    for seed in $pattern; do cp "$seed" "$corpus/${seed//\//-}"; done
done <tests/fuzz/seeds.txt
for kept in "tests/fuzz/kept/$target"-*; do cp "$kept" "$corpus"; done
case $target in
config) for gpu in configs/*.yaml; do echo "extends: ${gpu#*/}" >"$corpus/extends-${gpu#*/}"; done ;;
listing) awk -v folder="$corpus" -f tests/fuzz/libfuzzer/forms.awk tests/sass/kernels/*.sass ;;
esac

# A dictionary: the strings and their parts in the sources that read this kind of input.
case $target in
trace) readers=(sim/trace/*.c) ;;
config) readers=(sim/model/hardware_keys.c sim/config/config.c) ;;
study) readers=(sim/study/{study_file,axis,display}.c sim/job/setting.c sim/model/{hardware_keys,results}.c) ;;
listing | launch) readers=(sim/sass/*.c) ;;
cubin | tensor | channel) readers=(sim/sass/link/*.c) ;;
log) readers=(sim/sass/read/ptxas_log.c) ;;
esac
grep -hv '^#include' "${readers[@]}" | grep -oE '"[^"\\%]*"' | grep -E '^"[^ ]{1,40}"$' | sort -u |
    cat - tests/fuzz/words.dict >"$build/$target.dict"

# Binary input keeps its layout. What it asks for beyond this memory must be refused with a message.
case $target in
launch | cubin | tensor | channel)
    export FUZZ_BINARY=1 ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=1000
    ;;
esac

exec "$build/fuzz-$target" -dict="$build/$target.dict" -max_len=$longest -timeout=60 \
    -malloc_limit_mb=1024 -print_final_stats=1 -artifact_prefix="$build/findings/$target-" \
    -len_control=0 -mutate_depth=3 -entropic_scale_per_exec_time=1 "${@:3}" "$corpus"

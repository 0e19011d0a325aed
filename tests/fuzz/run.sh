#!/bin/bash
# Fuzzes the sweep and table readers under ASan and UBSan. Needs clang-22.
# Usage: tests/fuzz/run.sh [SECONDS] [sweep_file|table]...
# The corpus and any failing input stay in build-fuzz/.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
seconds=${1:-60}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || targets=(sweep_file table)
out=$root/build-fuzz

mkdir -p "$out/corpus/sweep_file" "$out/corpus/table"
cd "$out"

# The readers need neither MPI nor HDF5, nor the kernels that predict.
flags=(-std=c23 -D_GNU_SOURCE -g -O1 "-I$root/src"
    "-fsanitize=fuzzer,address,undefined" -fno-sanitize-recover=all)
for source in "$root"/src/{base,theory,model,network,input}/*.c "$root"/src/estimate/method.c; do
    [[ $source == */input/predictor.c ]] && continue
    object=$(basename "$(dirname "$source")")_$(basename "$source" .c).o
    "${CC:-clang-22}" "${flags[@]}" -c "$source" -o "$object"
done
read -ra libraries <<<"$(pkg-config --libs yaml-0.1 muparser libxxhash gsl) -lcsv"

for file in "$root"/inputs/*.yaml; do
    sed -e 's/ *#.*//' -e '/^$/d' "$file" >"$out/corpus/sweep_file/$(basename "$file")"
done
printf 'n: 2^8\ntargets: [&a {family: rough}, {<<: *a, d: [2, 3]}]\0targets.1.noise.sd=[1, 2]' \
    >"$out/corpus/sweep_file/overrides"
printf 'Title\n\nid,k,x,y\n1,"a, b",1.5,2\n2,c,NA,3e2\n3,c,-1,4\n4,c,7,5\n' >"$out/corpus/table/commas"
printf 'x;y\r\nm;kg\r\n1.234,5;2\r\n2,5;3\r\n' >"$out/corpus/table/semicolons"
printf '# made by R\n"x" "y"\n"1"  1.5 2\n"2"\t2.5 3\n' >"$out/corpus/table/spaces"

for target in "${targets[@]}"; do
    "${CC:-clang-22}" "${flags[@]}" "$root/tests/fuzz/$target.c" ./*.o "${libraries[@]}" \
        -o "$target"
    "./$target" -max_total_time="$seconds" -max_len=1024 -timeout=60 -entropic_scale_per_exec_time=1 \
        -artifact_prefix="$out/" -print_final_stats=1 -verbosity=0 "$out/corpus/$target"
done

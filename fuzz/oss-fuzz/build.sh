#!/usr/bin/env bash
# Builds every fuzz target into $OUT, by the build contract of OSS-Fuzz and ClusterFuzzLite.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
: "${CXX:?}" "${CXXFLAGS?}" "${LIB_FUZZING_ENGINE:?}" "${OUT:?}"
build=${WORK:-$root/build}/oss-fuzz

# The distribution's Highway is built on libstdc++, whatever $CXXFLAGS asks for.
cmake -S "$root" -B "$build" -G Ninja --fresh -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_COMPILER="$CXX" \
  -DCMAKE_CXX_FLAGS="$CXXFLAGS -stdlib=libstdc++" -DCMAKE_BUILD_RPATH='$ORIGIN/lib' \
  -DCMAKE_EXE_LINKER_FLAGS=-Wl,--disable-new-dtags -DSTRIDEWISE_INSTALL=OFF -DSTRIDEWISE_FUZZ=ON \
  -DSTRIDEWISE_FUZZ_ENGINE="$LIB_FUZZING_ENGINE"
cmake --build "$build" --target fuzz_targets

mkdir -p "$OUT/lib"
shopt -s nullglob
for name in $(<"$build/fuzz/targets.txt"); do
  program=$build/fuzz/fuzz_$name
  cp "$program" "$program"_seed_corpus.zip "$program".dic[t] "$OUT"
  # The machines that run the targets have only a C runtime, and a C++ one that may be too old.
  ldd "$program" | awk '$1 ~ /^lib(hwy|stdc\+\+)/ { print $3 }' | xargs -r cp -L -t "$OUT/lib"
done

#!/usr/bin/env bash
# Unpacks Debian's arm64 libraries and conda-forge's libstdc++ into the directory $1.
# apt keeps its lists there too, so the
# system's own packages and architectures stay as they are.
set -euo pipefail
command -v micromamba >/dev/null ||
  { echo "./dev aarch64 needs micromamba, to install the libstdc++ of GCC 16." >&2 && exit 2; }
mkdir -p "$1"/{lists/partial,packages}
cd "$1"
options=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::Lists="$PWD/lists"
  -o Dir::State::status=/dev/null -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)")
apt-get "${options[@]}" update
(cd packages && apt-get "${options[@]}" download nlohmann-json3-dev libboost1.74-dev \
  libdlpack-dev libgtest-dev libgmock-dev libhwy-dev libhwy1)
for package in packages/*.deb; do dpkg-deb --extract "$package" .; done
micromamba create -q -y -p "$PWD/conda" -c conda-forge 'libstdcxx-devel_linux-aarch64=16'
mkdir -p runtime
cp "$(find conda -name libstdc++.a -print -quit)" runtime
touch unpacked

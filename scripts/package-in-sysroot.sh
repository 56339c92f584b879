#!/usr/bin/env bash
# usage: scripts/package-in-sysroot.sh [ARG...], with the arguments of scripts/package.sh
# Builds and packages inside a Debian 12 system root, so that the release runs on Ubuntu 22.04 however new this
# machine is. The root is made once, in build/sysroot. CMAKE_OPTIONS adds to the build's options.
set -euo pipefail
cd "$(dirname "$0")/.."

# shellcheck source=scripts/install.sh
source scripts/install.sh
install_packages mmdebstrap debian-archive-keyring bubblewrap uidmap
cuda=$(find_cuda_root)
sysroot=$PWD/build/sysroot

if [[ $(cat "$sysroot.packages" 2> /dev/null) != "${build_packages[*]}" ]]; then
  rm -rf "$sysroot"
  mkdir -p "$sysroot"
  mmdebstrap --quiet --variant=apt --include="${build_packages[*]}" bookworm - |
    tar -x -C "$sysroot" --exclude='./dev/*' --no-same-owner
  echo "${build_packages[*]}" > "$sysroot.packages"
fi

in_sysroot() {
  env -i PATH=/usr/bin:/bin CC=clang CXX=clang++ bwrap --bind "$sysroot" / --dev /dev --proc /proc --tmpfs /tmp --bind "$PWD" "$PWD" \
    --ro-bind "$cuda" "$cuda" --chdir "$PWD" "$@"
}

read -ra options <<< "${CMAKE_OPTIONS:-}"
in_sysroot cmake -S . -B build/portable -G Ninja --log-level=WARNING -DWARPGRADE_CUDA_ROOT="$cuda" \
  -DWARPGRADE_TESTS=OFF "${options[@]}"
in_sysroot cmake --build build/portable --parallel "$(nproc)"
in_sysroot scripts/package.sh --build build/portable "$@"

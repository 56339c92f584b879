# shellcheck shell=bash
# Finds or installs what a build needs, on Debian and Ubuntu. ./dev sources this.

# shellcheck disable=SC2034  # used by ./dev
readonly build_packages=(
  clang g++ cmake ninja-build pkg-config bubblewrap
  doctest-dev libarchive-dev libboost-filesystem-dev libcli11-dev libcsv-dev libdw-dev libeigen3-dev libelf-dev libfmt-dev libpng-dev
  libicu-dev libmuparser-dev libseccomp-dev libsodium-dev libsqlite3-dev libsqlitecpp-dev libutf8proc-dev libyaml-cpp-dev
  nlohmann-json3-dev libhowardhinnant-date-dev libkainjow-mustache-dev librapidcheck-dev libre2-dev libxlsxwriter-dev tzdata
  # What the static libarchive needs.
  libacl1-dev libbz2-dev liblz4-dev liblzma-dev libxml2-dev libzstd-dev nettle-dev zlib1g-dev
)

# shellcheck disable=SC2034  # used by ./dev
readonly test_packages=(make python3-jsonschema unzip)
# shellcheck disable=SC2034  # used by ./dev
readonly lint_packages=(clang-format clang-tidy shellcheck node-typescript)
# From version 22 on, clang-tidy passes over the system's headers, which makes it several times as fast.
# shellcheck disable=SC2034  # used by ./dev
readonly fast_clang_tidy=clang-tidy-22
# The tests that need one of these are skipped without it.
# shellcheck disable=SC2034  # used by ./dev
readonly optional_test_packages=("chromium fonts-dejavu-core" "slurmctld slurmd slurm-client iproute2")

install_packages() {
  local package missing=() as_root=()
  if ! command -v dpkg-query > /dev/null; then
    echo "This is not Debian or Ubuntu. Make sure that the equivalents of these are installed: $*" >&2
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2> /dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  if ! { "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"; } > /dev/null; then
    echo "That failed. As root, run: apt-get update && apt-get install ${missing[*]}" >&2
    exit 1
  fi
}

is_usable_nvcc() {
  [[ -x $1 ]] && "$1" --version 2> /dev/null | grep -Eq 'release 1[23]\.'
}

# nvcc may be a link, a script or a compiler cache, so it is asked where it lies.
root_of_nvcc() {
  local folder
  folder=$("$1" --dryrun -E none.cu 2>&1 | sed -n 's/^#\$ _HERE_=//p') || true
  [[ -x $folder/nvcc ]] || folder=$(dirname "$1")
  dirname "$(dirname "$(readlink -f "$folder/nvcc")")"
}

# Prints the folder that holds bin/nvcc.
find_cuda_root() {
  local nvcc installer own=$PWD/.toolkit libraries=()
  # They are large, and outside CI the tests that need them are skipped.
  [[ -z ${CI:-} ]] || libraries=(libcublas-dev libcurand-dev libcufft-dev cuda-nvtx-dev)
  for nvcc in "$(command -v nvcc || true)" "${CUDA_HOME:-/nonexistent}/bin/nvcc" /usr/local/cuda/bin/nvcc "$own/bin/nvcc"; do
    if is_usable_nvcc "$nvcc"; then
      root_of_nvcc "$nvcc"
      return
    fi
  done
  if installer=$(command -v micromamba || command -v mamba || command -v conda); then
    echo "Installing nvcc from conda-forge into $own" >&2
    if "$installer" create --yes --quiet --prefix "$own" --override-channels --channel conda-forge \
      cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static cuda-profiler-api "${libraries[@]}" \
      "cuda-version=${WARPGRADE_CUDA_VERSION:-12.9}" >&2; then
      echo "$own"
      return
    fi
  fi
  cat >&2 << 'END'
warpgrade needs nvcc from CUDA 12 or 13, and found none on PATH, in CUDA_HOME or in /usr/local/cuda.
No GPU and no driver are needed. Do one of these, then run this command again:
  - install the package cuda-toolkit-13-0 from NVIDIA's repository (https://developer.nvidia.com/cuda-downloads)
  - install micromamba or conda, and ./dev will fetch nvcc from conda-forge
END
  return 1
}

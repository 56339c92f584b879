#!/usr/bin/env bash
# usage: scripts/package.sh [-o FOLDER] [--build FOLDER] [--quick] [tar] [deb]
# Makes the release files from a finished build: the program and the bundled tasks, each as .tar.gz and .deb.
set -euo pipefail

repository=$(dirname "$(dirname "$(readlink -f "$0")")")
build=$repository/build output=$repository/dist formats=() level=9 libc=2.35
while (($# > 0)); do
  case $1 in
    -o) output=${2:?-o needs a folder} && shift ;;
    --build) build=${2:?--build needs a folder} && shift ;;
    --quick) level=1 ;;
    tar | deb) formats+=("$1") ;;
    *) sed -n '2s/^# //p' "$0" >&2 && exit 2 ;;
  esac
  shift
done
((${#formats[@]} > 0)) || formats=(tar deb)

umask 022
version=$("$build/bin/warpgrade" --version | cut -d ' ' -f 2)
top=warpgrade-$version
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$output"

cmake --install "$build" --prefix "$work/program" --component program --strip > /dev/null
cmake --install "$build" --prefix "$work/tasks/$top" --component tasks > /dev/null
WARPGRADE_GZIP_LEVEL=$level "$work/program/libexec/warpgrade/bundle" "$work/program.tar.gz"
if ! "$work/program/libexec/warpgrade/check-symbols" "$work/program.tar.gz" 22.04 >&2; then
  echo 'These files will not start on Ubuntu 22.04. For a release, use scripts/package-in-sysroot.sh.' >&2
  libc=$(getconf GNU_LIBC_VERSION | cut -d ' ' -f 2)
fi

make_tar() {
  local program tasks=$output/warpgrade-tasks-$version.tar.gz
  program=$output/$top-linux-$(uname -m).tar.gz
  cp "$work/program.tar.gz" "$program"
  tar -C "$work/tasks" --owner=0 --group=0 --sort=name -czf "$tasks" "$top"
  printf '%s\n' "$program" "$tasks"
}

# pack_deb NAME ARCHITECTURE DEPENDS DESCRIPTION: packs $work/NAME.
pack_deb() {
  local root=$work/$1 file=$output/$1_${version}_$2.deb
  mkdir "$root/DEBIAN"
  printf '%s\n' "Package: $1" "Version: $version" "Architecture: $2" "Depends: $3" 'Section: education' \
    'Priority: optional' "Maintainer: ${WARPGRADE_MAINTAINER:-warpgrade <root@localhost>}" \
    "Installed-Size: $(du -sk "$root/usr" | cut -f 1)" "Description: $4" > "$root/DEBIAN/control"
  dpkg-deb --root-owner-group -Zgzip "-z$level" --build "$root" "$file" > /dev/null
  echo "$file"
}

# The package has its own libraries too, as their names differ between Debian and Ubuntu.
make_deb() {
  mkdir -p "$work/warpgrade/usr" "$work/warpgrade-tasks"
  tar -xf "$work/program.tar.gz" -C "$work/warpgrade/usr" --strip-components=1 --exclude=bwrap --exclude=bubblewrap
  cp -R "$work/tasks/$top" "$work/warpgrade-tasks/usr"
  pack_deb warpgrade "$(dpkg --print-architecture)" \
    "libc6 (>= $libc), libstdc++6 (>= $(g++ -dumpversion)), g++, make, bubblewrap, tzdata" \
    $'autograder for CUDA courses\n It needs nvcc, which /usr/libexec/warpgrade/prepare-host installs, and no GPU.'
  pack_deb warpgrade-tasks all "warpgrade (= $version)" \
    $'example tasks for warpgrade\n It holds their solutions and hidden cases, so it is for staff only.'
}

for format in "${formats[@]}"; do "make_$format"; done

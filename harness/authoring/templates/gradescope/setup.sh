#!/usr/bin/env bash
# Gradescope runs this once, as root, while it builds the autograder's image.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}

mkdir -p "$root/warpgrade"
tar -xf "$root/source/warpgrade.tar.gz" -C "$root/warpgrade" --strip-components=1 --no-same-owner
chmod -R a+rX "$root/warpgrade"
chmod a+x "$root"
# shellcheck disable=SC1083  # the braces are filled in
"$root/warpgrade/libexec/warpgrade/prepare-host" {{setup}}

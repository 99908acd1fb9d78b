#!/bin/sh
# Usage: install.sh PROGRAM PACKAGE...
# Installs the Debian packages unless the program is on PATH already.
set -eu

program=$1
shift
if command -v "$program" >/dev/null 2>&1; then exit 0; fi
if ! command -v apt-get >/dev/null 2>&1; then
  echo "The tests need $program. Install it with the system's package manager." >&2
  exit 1
fi
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
as_root apt-get update -qq
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"

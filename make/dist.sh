#!/bin/sh
# Usage: dist.sh FOLDER SYSTEM/ARCH...
# Writes the archives of the last commit into FOLDER, with their checksums.
set -eu

mkdir -p "$1"
out=$(cd "$1" && pwd)
shift
version=$(git describe --tags --always)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A clone has nothing uncommitted, so the binaries match the files beside them.
git clone -q . "$work/source"
cd "$work/source"
rm -f "$out"/sitehand-* "$out"/dsh-sitehand-*

for platform in "$@"; do
  system=${platform%/*} arch=${platform#*/} program=sitehand kind=tar.gz
  if [ "$system" = windows ]; then program=sitehand.exe kind=zip; fi
  echo "Building $platform"
  CGO_ENABLED=0 GOOS=$system GOARCH=$arch go build -trimpath -buildvcs=true -ldflags=-s -o "$work/$program" ./cmd/sitehand
  name=sitehand-$version-$system-$arch
  git archive --prefix="$name/" --add-file="$work/$program" -o "$out/$name.$kind" HEAD README.md README.zh.md CHANGELOG.md LICENSE docs
done
git archive -o "$out/sitehand-extension-$version.zip" HEAD:extension/chrome
git archive --prefix=package/ -o "$out/dsh-sitehand-$version.tgz" HEAD:extension/dsh

cd "$out"
shasum -a 256 sitehand-* dsh-sitehand-* >checksums.txt

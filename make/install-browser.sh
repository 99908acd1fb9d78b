#!/bin/sh
# Installs Chromium with the system's package manager.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

echo "No Chrome, Edge or Chromium was found. Installing one." >&2
if has apt-get; then
  as_root apt-get update -qq
  # Debian has the headless shell as a package of its own. Ubuntu names the browser differently.
  packages=chromium-browser
  if apt-cache show chromium-common >/dev/null 2>&1; then packages=chromium; fi
  if apt-cache show chromium-headless-shell >/dev/null 2>&1; then packages="$packages chromium-headless-shell"; fi
  # shellcheck disable=SC2086
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages fonts-liberation
elif has dnf; then
  as_root dnf install -y chromium
elif has pacman; then
  as_root pacman -S --noconfirm --needed chromium
elif has zypper; then
  as_root zypper --non-interactive install chromium
elif has apk; then
  as_root apk add chromium
elif has brew; then
  brew install --cask google-chrome
else
  echo "No known package manager is here. Install Chrome, Edge or Chromium, or set SITEHAND_EXECUTABLE." >&2
  exit 1
fi

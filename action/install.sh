#!/usr/bin/env bash
# Downloads a release for this runner, verifies it, and puts it on the PATH of later steps.
set -euo pipefail

fail() {
  echo "::error::kbcheck: $1"
  exit 1
}

case "$RUNNER_OS-$RUNNER_ARCH" in
  Linux-X64) target=x86_64-unknown-linux-gnu ;;
  Linux-ARM64) target=aarch64-unknown-linux-gnu ;;
  macOS-X64) target=x86_64-apple-darwin ;;
  macOS-ARM64) target=aarch64-apple-darwin ;;
  Windows-X64) target=x86_64-pc-windows-msvc ;;
  *) fail "no release is built for $RUNNER_OS on $RUNNER_ARCH" ;;
esac

version=${VERSION:-$(sed -n 's/^version = "\(.*\)"$/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")}
tag=v${version#v}
archive=kbcheck-$tag-$target.tar.gz
folder=$(mktemp -d "$RUNNER_TEMP/kbcheck.XXXXXX")
cd "$folder"

download() {
  curl --fail --silent --show-error --location --retry 3 --output "$1" "$RELEASES/$tag/$1" ||
    fail "could not download $RELEASES/$tag/$1"
}

download "$archive"
expected=${SHA256:-}
if [[ -z $expected ]]; then
  download SHA256SUMS
  expected=$(awk -v name="$archive" '$2 == name { print $1 }' SHA256SUMS)
fi
actual=$(openssl dgst -sha256 -r "$archive" | cut -d ' ' -f 1)
[[ $actual == "$expected" ]] || fail "$archive has the checksum $actual, and should have ${expected:-one in SHA256SUMS}"

tar -xzf "$archive"
echo "$folder/kbcheck" >>"$GITHUB_PATH"

#!/usr/bin/env sh
# Hands over to the native executable. A launcher in JavaScript would start Node on every edit.
launcher=$(readlink -f "$0")
package=${launcher%/*/*}
name=${launcher##*/}
# Only this platform's package is installed: below this one, or beside it.
for program in "$package"/node_modules/@kbcheck/*/bin/"$name"* "$package"/../@kbcheck/*/bin/"$name"*; do
  if [ -x "$program" ]; then
    exec "$program" "$@"
  fi
done
echo "kbcheck: no executable is installed for this platform. Install kbcheck again, with its optional dependencies." >&2
exit 1

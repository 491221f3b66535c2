#!/usr/bin/env bash
# Biome and tsc on every JavaScript file that .ci/unchecked-js.txt does not list. `--write` mends what Biome can.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=.cache/js
npm install --prefix "$tools" --no-save --no-package-lock --no-audit --no-fund --prefer-offline --silent \
    @biomejs/biome@2.6.11 typescript@7.1.2
exempt=.ci/unchecked-js.txt
mapfile -t files < <(git ls-files --cached --others --exclude-standard '*.js' | grep -vxFf "$exempt")

"$tools/node_modules/.bin/biome" check --error-on-warnings "$@" "${files[@]}"

# tsc also reports on the exempt files that the others import. Any other line is a failure.
faults=$("$tools/node_modules/.bin/tsc" --pretty false --project jsconfig.json | grep -v '^ ' | grep -vFf "$exempt" || true)
if [ -n "$faults" ]; then
    echo "$faults"
    exit 1
fi

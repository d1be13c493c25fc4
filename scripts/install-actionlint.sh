#!/bin/sh
# Put conda-forge's actionlint in the folder given, unless it is there already or on PATH.
set -eu

bin=${1:?usage: install-actionlint.sh BIN_FOLDER}
if [ -x "$bin/actionlint" ] || command -v actionlint >/dev/null; then
    exit 0
fi
conda=$(command -v micromamba || command -v mamba || command -v conda) || {
    echo "actionlint is missing. Put it on PATH, or install micromamba so that this script can." >&2
    exit 1
}
mkdir -p "$bin"
prefix=$(cd "$bin/.." && pwd)/actionlint-env
rm -rf "$prefix"
"$conda" create --quiet --yes --prefix "$prefix" --channel conda-forge actionlint
ln -sf "$prefix/bin/actionlint" "$bin/actionlint"

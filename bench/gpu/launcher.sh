#!/bin/sh
# Tensorloom's GPU checks, with Node.js and all that they import. An archive follows this script.
#
# usage: sh tensorloom-gpu.run [STAGE ...]
#        sh tensorloom-gpu.run --exec COMMAND ...    (from the unpacked repository's root)
set -eu
home="${XDG_CACHE_HOME:-$HOME/.cache}/tensorloom/gpu-$(cksum <"$0" | cut -d ' ' -f 1)"
if [ ! -e "$home/complete" ]; then
  mkdir -p "$home"
  tail -n +ARCHIVE_LINE "$0" | if command -v xz >/dev/null; then
    tar -xJf - -C "$home"
  else
    python3 -c 'import lzma, shutil, sys; shutil.copyfileobj(lzma.open(sys.stdin.buffer), sys.stdout.buffer)' |
      tar -xf - -C "$home"
  fi
  touch "$home/complete"
fi
export GPU_LOGS="${GPU_LOGS:-$PWD/gpu-logs}" PATH="$home:$PATH"
# NVIDIA's wheels are beside PyTorch, even where python3 is only a wrapper.
export VIRTUAL_ENV="${VIRTUAL_ENV:-$("${PYTHON:-python3}" -c 'import sys; print(sys.prefix)' 2>/dev/null || true)}"
cd "$home"
if [ "${1:-}" = --exec ]; then
  shift
  exec "$@"
fi
TSX_TSCONFIG_PATH=tsconfig.base.json exec node --import tsx/esm bench/gpu/main.ts "$@"

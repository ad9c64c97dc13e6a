#!/bin/sh
# Installs what `pnpm bench:tfjs` runs into a folder. With --native it also builds tfjs-node, on Linux: its installer
# would download libtensorflow 2.9, so the binding is compiled against conda-forge's instead.
#
# usage: install-tfjs.sh FOLDER [--native]
set -eu
mkdir -p "$1"
cd "$1"

if [ ! -e .installed ]; then
  echo '{ "private": true }' >package.json
  npm install --ignore-scripts --legacy-peer-deps --no-audit --no-fund --loglevel=error \
    @tensorflow/tfjs@4.22.0 @tensorflow/tfjs-backend-wasm@4.22.0 @tensorflow/tfjs-node@4.22.0 \
    @vladmandic/face-api@1.7.15 nsfwjs@4.3.0 buffer@6.0.3 node-api-headers@1
  touch .installed
fi

package=$PWD/node_modules/@tensorflow/tfjs-node
binding=$package/lib/napi-v8/tfjs_binding.node
if [ "${2:-}" = --native ] && [ ! -e "$binding" ]; then
  micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$PWD/libtensorflow" \
    'libtensorflow=2.19.1=cpu*'
  mkdir -p "$(dirname "$binding")"
  ${CXX:-c++} -std=c++17 -O2 -w -shared -fPIC -DNODE_GYP_MODULE_NAME=tfjs_binding \
    -Inode_modules/node-api-headers/include -Ilibtensorflow/include "$package"/binding/*.cc \
    -Llibtensorflow/lib -Wl,-rpath,"$PWD/libtensorflow/lib" -ltensorflow -ltensorflow_framework -o "$binding"
fi

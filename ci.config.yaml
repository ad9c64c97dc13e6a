# What @tensorloom/ci does in this repository. docs/releasing.md explains each section.

node: [20.19.0, 22.12.0, 24.0.0, 26.0.0]

variables:
  BUILD_TASKS: build build:native
  TEST_COMMAND: vitest run
  HAS_GPU: 0
  TENSORLOOM_TARGET: ''
  TENSORLOOM_WERROR: 1
  TURBO_TELEMETRY_DISABLED: 1

layers:
  linux_x86:
    set:
      TLCI_PLATFORM: linux-x64
      TLCI_RUNNER: ubuntu-24.04
      TLCI_CONTAINER: 1
      TLCI_RUNTIME_SUFFIX: -cpu-linux-x64
  linux_x86_cuda:
    include: [linux_x86]
    set:
      # The label of a self-hosted runner with an NVIDIA GPU.
      TLCI_RUNNER: cuda
      TLCI_CONTAINER: 0
      HAS_GPU: 1
  linux_arm64:
    include: [linux_x86]
    set:
      TLCI_PLATFORM: linux-arm64
      TLCI_RUNTIME_SUFFIX: -cpu-linux-arm64
      # It is cross-compiled, so only the emulator can load it.
      TLCI_IMPORT_TEST: 0
      TENSORLOOM_TARGET: linux-arm64
      TEST_COMMAND: .ci/test-arm64
  macos_arm64:
    set:
      TLCI_PLATFORM: darwin-arm64
      TLCI_RUNNER: macos-15
      TLCI_RUNTIME_SUFFIX: -cpu-darwin-arm64
      TENSORLOOM_WERROR: 0
  windows_x86:
    set:
      TLCI_PLATFORM: win32-x64
      TLCI_RUNNER: windows-2025
      # The addon does not build on Windows.
      BUILD_TASKS: build
      TEST_COMMAND: vitest run packages/core/test/native-addon.test.ts
  public_cache:
    set:
      TLCI_CACHE: read
  publishing:
    set:
      TLCI_RELEASE_PLATFORMS: linux-x64 linux-arm64 darwin-arm64
      TLCI_ARCHIVE: 1
      TLCI_PUBLISH: 1
  nightly:
    include: [publishing]
    set:
      TLCI_CHANNEL: nightly
      TLCI_DIST_TAG: nightly
      TLCI_CACHE: write
  release:
    include: [publishing]
    set:
      TLCI_CHANNEL: release
      TLCI_CACHE: 'off'

platforms:
  linux-x64: &linux
    systemLibraries:
      - ld-linux-aarch64.so.1
      - ld-linux-x86-64.so.2
      - libc.so.6
      - libdl.so.2
      - libgcc_s.so.1
      - libm.so.6
      - libpthread.so.0
      - librt.so.1
      - libstdc++.so.6
    # Those of RHEL 9 and Amazon Linux 2023.
    symbolVersions: { GLIBC: '2.34', GLIBCXX: 3.4.29, CXXABI: 1.3.13, GCC: 7.0.0 }
    install: &install { disk: 130MB, download: 35MB }
  linux-arm64: *linux
  darwin-arm64:
    systemLibraries: [/usr/lib/libSystem.B.dylib, /usr/lib/libc++.1.dylib, libc++.1.dylib]
    install: *install

packages:
  main: tensorloom
  importTest: .ci/project/import-test.mjs
  sharedFiles: [LICENSE, README.md, THIRD_PARTY_NOTICES.md]
  sizeLimits:
    '@tensorloom/kernels-cpu-linux-x64': 21MB
    '@tensorloom/kernels-cpu-*': 5MB
    '@tensorloom/{ops,keras}': 1MB
    '**': 500kB

pipelines:
  all:
    - &build { name: Build, kind: build, run: turbo run $BUILD_TASKS }
    - &test { name: Test, run: $TEST_COMMAND }
    - { name: Test under Open MPI and MPICH, run: .ci/test-mpi }
    - { name: TensorFlow.js's own tests, run: pnpm --silent --filter @tensorloom/tfjs-backend test:suite }
    - { name: Type check, run: pnpm typecheck }
    - { name: Check and lint, run: pnpm --silent tensorloom-ci check }
    - { name: Rehearse the release, run: pnpm --silent tensorloom-ci rehearse }
    - { name: Check the CUDA backend with no GPU, run: pnpm --silent --filter @tensorloom/kernels-cuda check }
    - name: Build and test the portable addon
      run: |
        export TENSORLOOM_PORTABLE=1 TENSORLOOM_NATIVE_DIR=$PWD/.cache/portable
        tsx packages/kernels-cpu/scripts/build.ts
        vitest run packages/kernels-cpu
  test:
    - { name: Show the GPUs, if: HAS_GPU, run: nvidia-smi }
    - *build
    - *test
  package:
    - *build
    - *test
    - { name: Pack, kind: build, run: pnpm --silent tensorloom-ci pack }
    - { name: Stage, kind: build, run: pnpm --silent tensorloom-ci stage }
  simd:
    - *build
    - { name: Test at AVX2, run: TENSORLOOM_MAX_ISA=avx2 vitest run }
    - { name: Test at SSE, run: TENSORLOOM_MAX_ISA=baseline vitest run }
  tfjs-libraries:
    - *build
    - { name: Compare face-api and nsfwjs with the CPU backend, run: pnpm --silent test:tfjs-libraries }
  from-source:
    - *build
    - { name: Install from the git URL, run: pnpm --silent tensorloom-ci rehearse git }
    - { name: Start and test without micromamba, run: .ci/test-without-micromamba }

matrix:
  change:
    - { pipeline: all, layers: [linux_x86, public_cache] }
  labelled:
    gpu:
      - { pipeline: test, layers: [linux_x86_cuda, public_cache] }
    all-platforms:
      - { pipeline: test, layers: [linux_x86, public_cache], everyNode: true }
      - { pipeline: test, layers: [linux_arm64, public_cache] }
      - { pipeline: test, layers: [macos_arm64, public_cache] }
      - { pipeline: test, layers: [windows_x86, public_cache] }
  extended:
    - { pipeline: test, layers: [linux_x86, public_cache], everyNode: true }
    - { pipeline: test, layers: [windows_x86, public_cache] }
    - { pipeline: simd, layers: [linux_x86, public_cache] }
    - { pipeline: tfjs-libraries, layers: [linux_x86, public_cache] }
    - { pipeline: from-source, layers: [linux_x86, public_cache] }
  nightly:
    - { pipeline: package, layers: [linux_x86, nightly] }
    - { pipeline: package, layers: [linux_arm64, nightly] }
    - { pipeline: package, layers: [macos_arm64, nightly] }
  release:
    - { pipeline: all, layers: [linux_x86, release] }
    - { pipeline: package, layers: [linux_x86, release] }
    - { pipeline: package, layers: [linux_arm64, release] }
    - { pipeline: package, layers: [macos_arm64, release] }

lockfile:
  # These parse what users load, so a release takes their fixes.
  releaseUpdates: ['@napi-rs/image', protobufjs]

checks:
  apiSnapshots: .ci/api
  turboTasks: [build, 'build:native']
  forbidden:
    CUDA:
      except: ['@tensorloom/*-cuda*']
      packages: ['**/*{cuda,cudnn,nvidia,tensorrt}*', '@nvidia/*']
      libraries: ['lib{cuda,cudnn,cublas,cufft,curand,cusolver,cusparse,nccl,nvinfer,nvrtc}*']
  linters:
    eslint: { files: '**/*.{ts,js,mjs,cjs}', run: eslint --max-warnings 0 --no-warn-ignored "$@" }
    prettier: { files: '**/*.{ts,js,mjs,cjs,json,md,yml,yaml}', run: prettier --check "$@" }
    clang-format: { files: '**/*.{cc,h,cuh}', conda: clang-format=22.1.6, run: clang-format --dry-run --Werror "$@" }
    ruff: { files: '**/*.py', conda: ruff=0.16.9, run: ruff check "$@" && ruff format --check "$@" }
    actionlint: { files: .github/workflows/*.yml, conda: actionlint=1.7.12, run: actionlint "$@" }
  licences:
    file: THIRD_PARTY_NOTICES.md
    allowed:
      - 0BSD
      - Apache-2.0
      - BSD-2-Clause
      - BSD-3-Clause
      - BlueOak-1.0.0
      - GPL-3.0-only WITH GCC-exception-3.1
      - ISC
      - MIT
      - MPL-2.0
      - NIST-Software
    declared:
      h5wasm: NIST-Software AND BSD-3-Clause
    native:
      Eigen: { licence: MPL-2.0, notices: [LICENSE.eigen] }
      Highway: { licence: Apache-2.0, libraries: [libhwy*], notices: [LICENSE.highway] }
      libstdc++ and libgcc:
        licence: GPL-3.0-only WITH GCC-exception-3.1
        libraries: [libstdc*, libgcc_s*]
        notices: [LICENSE.gcc, LICENSE.gcc-exception]
      node-addon-api: { licence: MIT, notices: [LICENSE.node-addon-api] }
      oneDNN: { licence: Apache-2.0, libraries: [libdnnl*], notices: [LICENSE.onednn, LICENSE.onednn-third-party] }
  status:
    - { title: Main branch, workflow: pull-request.yml, job: check, artifacts: Logs and JUnit }
    - { title: Slow tests, workflow: nightly.yml, job: extended, artifacts: Logs and JUnit }
    - { title: Releases, workflow: release.yml, job: promote, artifacts: npm and runtime tarballs }

rehearsal:
  verdaccio: 6.8.0
  tools: ['@types/node@20', esbuild@0.28.2, jest@30.5.2, typescript@5.9.3]
  template: .ci/project
  projects:
    npm:
      everyNode: true
      run:
        - npm install --ignore-scripts tensorloom
        - &esm node train.mjs
        - &commonjs node train.cjs
        - &typescript tsc --typeRoots "$TOOLS/@types" && node compiled/train.js
        - &doctor node_modules/.bin/tensorloom doctor
        - &jest jest
        - NODE_OPTIONS=--experimental-vm-modules jest --testMatch '**/*.spec.mjs'
        - &esbuild ./bundle-server
    pnpm:
      run: [pnpm add --ignore-scripts tensorloom, *esm, *commonjs, *typescript, *doctor, *jest, *esbuild]
    every-package:
      run:
        # @tensorflow/tfjs requires `long` without declaring it.
        - pnpm add --ignore-scripts --config.hoist=false $PACKAGES long@4
        - for name in $PACKAGES; do node import-quietly.mjs "$name"; done
    tfjs-node:
      everyNode: true
      run:
        - npm install --ignore-scripts @tensorflow/tfjs-node@npm:@tensorloom/tfjs-backend
        - node tfjs-node.cjs
    selection:
      run:
        - npm install --ignore-scripts @tensorloom/{core,ops,gradients,kernels-cpu}
        - node sgd.mjs
    tarballs:
      registry: false
      run: [npm install --ignore-scripts "$TARBALLS"/*.tgz, *esm]
    runtime:
      registry: false
      run: [npm install --ignore-scripts --offline --cache=empty "$RUNTIME", *esm, *commonjs, *doctor]
    git:
      slow: true
      registry: false
      run: [npm install "$GIT_URL", *esm, *commonjs, *typescript, *doctor, *jest, *esbuild]

# Asks `tensorloom-ci matrix` what the event calls for, and runs it. The other workflows call this one.
name: Jobs

on:
  workflow_call:
    inputs:
      extended: { type: boolean, default: false }
    secrets:
      TURBO_TOKEN: { required: false }
    outputs:
      plan:
        value: ${{ jobs.plan.outputs.plan }}

permissions:
  contents: read
  packages: read

defaults:
  run: { shell: bash }

jobs:
  plan:
    runs-on: ubuntu-24.04
    outputs:
      plan: ${{ steps.matrix.outputs.plan }}
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with: { fetch-depth: 0, persist-credentials: false }
      - uses: actions/setup-node@a0853c24544627f65ddf259abe73b1d18a591444 # v5.0.0
        with: { node-version: 24, package-manager-cache: false }
      - id: matrix
        run: .ci/cli matrix ${{ inputs.extended && '--extended' || '' }}

  run:
    needs: plan
    if: fromJSON(needs.plan.outputs.plan).jobs[0]
    name: ${{ matrix.job.name }}
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.plan).jobs }}
    runs-on: ${{ matrix.job.runner }}
    container: ${{ matrix.job.container }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          ref: ${{ fromJSON(needs.plan.outputs.plan).checkout }}
          persist-credentials: false
      - uses: actions/setup-node@a0853c24544627f65ddf259abe73b1d18a591444 # v5.0.0
        with:
          node-version: ${{ matrix.job.node }}
          package-manager-cache: false
      - if: runner.os == 'macOS'
        run: brew install micromamba
      - run: .ci/cli run "$PIPELINE"
        env:
          PIPELINE: ${{ matrix.job.pipeline }}
          TLCI: ${{ matrix.job.layers }}
          TLCI_VERSION: ${{ fromJSON(needs.plan.outputs.plan).version }}
          TURBO_TEAM: ${{ vars.TURBO_TEAM }}
          TURBO_TOKEN: ${{ secrets.TURBO_TOKEN }}
      - if: failure() || cancelled()
        run: .ci/cli report build_output/script.log --print --xml build_output/junit.xml
      - if: always()
        uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        with:
          name: report-${{ matrix.job.name }}
          path: build_output/*.*
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        with:
          name: staging-${{ matrix.job.name }}
          path: build_output/staging
          if-no-files-found: ignore

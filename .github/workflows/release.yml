# Releases and nightly prereleases are both published here, so that npm has one workflow to trust.
name: Release

on:
  push:
    tags: ['v*']
    branches: ['release/**']
  schedule:
    - cron: '0 8 * * *'
  workflow_dispatch:

permissions:
  contents: read
  packages: read

concurrency: ${{ github.workflow }}-${{ github.ref }}

jobs:
  build:
    uses: ./.github/workflows/jobs.yml
    secrets:
      TURBO_TOKEN: ${{ github.event_name == 'schedule' && secrets.TURBO_WRITE_TOKEN || '' }}

  promote:
    needs: build
    if: fromJSON(needs.build.outputs.plan).jobs[0]
    runs-on: ubuntu-24.04
    environment: npm
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          ref: ${{ fromJSON(needs.build.outputs.plan).checkout }}
          persist-credentials: false
      - uses: actions/setup-node@a0853c24544627f65ddf259abe73b1d18a591444 # v5.0.0
        with: { node-version: 24, package-manager-cache: false }
      - uses: actions/download-artifact@d3f86a106a0bac45b974a628896c90dbdf5c8093 # v4.3.0
        with: { pattern: staging-*, merge-multiple: true, path: build_output/staging }
      - run: .ci/cli promote ${{ fromJSON(needs.build.outputs.plan).publish && '--trusted' || '' }}
        env:
          TLCI: publishing
          TLCI_DIST_TAG: ${{ fromJSON(needs.build.outputs.plan).distTag }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        with: { name: archive, path: build_output/archive, if-no-files-found: ignore, overwrite: true }

  attach-runtimes:
    needs: promote
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_REPO: ${{ github.repository }}
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/download-artifact@d3f86a106a0bac45b974a628896c90dbdf5c8093 # v4.3.0
        with: { name: archive }
      - run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
          gh release upload "$GITHUB_REF_NAME" "versions/${GITHUB_REF_NAME#v}"/runtime/*.tgz --clobber

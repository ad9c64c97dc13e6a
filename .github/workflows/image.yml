name: Build image

on:
  pull_request:
    types: [opened, reopened, synchronize, labeled]
    paths: [.ci/Dockerfile]
  push:
    branches: [main]
    paths: [.ci/Dockerfile]
  schedule:
    - cron: '0 4 * * 0'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  image:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with: { persist-credentials: false }
      - uses: actions/setup-node@a0853c24544627f65ddf259abe73b1d18a591444 # v5.0.0
        with: { node-version: 24, package-manager-cache: false }
      - id: matrix
        run: .ci/cli matrix
      - run: docker build --pull --tag build .ci
      - if: fromJSON(steps.matrix.outputs.plan).image.push
        env:
          TAGS: ${{ join(fromJSON(steps.matrix.outputs.plan).image.tags, ' ') }}
          TOKEN: ${{ github.token }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
          for tag in $TAGS; do
            docker tag build "$tag"
            docker push "$tag"
            echo "Pushed $tag" >> "$GITHUB_STEP_SUMMARY"
          done

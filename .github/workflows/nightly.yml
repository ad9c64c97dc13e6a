# The tests that are too slow for a pull request. Nightly packages come from release.yml.
name: Nightly

on:
  schedule:
    - cron: '0 2 * * *'
  workflow_dispatch:

permissions:
  contents: read
  packages: read

jobs:
  extended:
    uses: ./.github/workflows/jobs.yml
    with: { extended: true }
    secrets:
      TURBO_TOKEN: ${{ secrets.TURBO_READ_TOKEN }}

name: Lockfile

on:
  schedule:
    - cron: '0 6 * * 1'
  workflow_dispatch:
    inputs:
      mode:
        description: Resolve everything afresh, or move only what a release may
        type: choice
        options: [full, release]

permissions:
  contents: read

jobs:
  update:
    if: ${{ !github.event.repository.fork }}
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pull-requests: write
    env:
      MODE: ${{ inputs.mode || 'full' }}
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with: { persist-credentials: false }
      - uses: actions/setup-node@a0853c24544627f65ddf259abe73b1d18a591444 # v5.0.0
        with: { node-version: 24, package-manager-cache: false }
      - run: .ci/cli update-lockfile "$MODE" > "$RUNNER_TEMP/moved.txt"
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git diff --quiet && exit
          git switch --create "lockfile/$GITHUB_RUN_ID"
          git -c user.name=github-actions -c user.email=github-actions@github.com \
            commit --all --message "Update the lockfile ($MODE)"
          gh auth setup-git
          git push origin HEAD
          gh pr create --base "$GITHUB_REF_NAME" --head "lockfile/$GITHUB_RUN_ID" \
            --title "Update the lockfile ($MODE)" --body-file "$RUNNER_TEMP/moved.txt"

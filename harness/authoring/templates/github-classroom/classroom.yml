# Checks each push on the public cases. GitHub Classroom finds the score by the names of this file and its job.
name: Autograding Tests
on: [push, workflow_dispatch, repository_dispatch]
permissions:
  checks: write
  actions: read
  contents: read
jobs:
  run-autograding-tests:
    runs-on: ubuntu-{{ubuntu}}
    if: github.actor != 'github-classroom[bot]'
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - name: Install warpgrade and nvcc
        shell: bash
        run: |
          mkdir -p "$RUNNER_TEMP/warpgrade"
          cat .github/warpgrade/warpgrade.tar.gz.* | tar -xz -C "$RUNNER_TEMP/warpgrade" --strip-components=1
          "$RUNNER_TEMP/warpgrade/libexec/warpgrade/prepare-host" {{setup}}
      - name: Check the submission
        id: warpgrade
        shell: bash
        run: |
          export CUDA_HOME=${CUDA_HOME:-/usr/local/cuda-{{cuda}}}
          "$RUNNER_TEMP/warpgrade/bin/warpgrade" autograde github-classroom . . > "$RUNNER_TEMP/report"
          head -n -1 "$RUNNER_TEMP/report"
          echo "result=$(tail -n 1 "$RUNNER_TEMP/report" | base64 -w 0)" >> "$GITHUB_OUTPUT"
      - name: Report the score
        uses: classroom-resources/autograding-grading-reporter@v1
        env:
          WARPGRADE_RESULTS: ${{ steps.warpgrade.outputs.result }}
        with:
          runners: warpgrade

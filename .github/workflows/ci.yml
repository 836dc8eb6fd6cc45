name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - run: .ci/run
        env:
          # The public data sets and SwinGNN's reference outputs are not in the repository. .ci/run requires them
          # unless this is empty, so here their tests skip. To run them, fetch the files, name their folder in
          # GRAPHNB_SHARED and remove this line; see docs/architecture.md.
          GRAPHNB_REQUIRE_SHARED: ""

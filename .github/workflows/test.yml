name: test

on:
  push:
    branches: [main]
  pull_request:
  merge_group:

permissions: {}

concurrency:
  group: test-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    name: test (${{ matrix.os }}, ${{ matrix.python }})
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    permissions:
      contents: read # to check out
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.13"]
        include:
          - os: ubuntu-latest
            python: "3.11"
    steps:
      - name: Keep line ends as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: ${{ matrix.python }}
      - name: Install what pip cannot bring
        run: |
          case $RUNNER_OS in
            Linux)
              GOBIN=$RUNNER_TEMP/bin go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
              echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
              ;;
            macOS) brew install actionlint ;;
            Windows) choco install --no-progress --yes actionlint make ;;
          esac
      - run: make test
        env:
          PYTHONUTF8: "1"

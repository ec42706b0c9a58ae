# Actions are pinned by tag: their commits have not been looked up.
name: ci
on: [push, pull_request]
permissions:
  contents: read
jobs:
  records:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6  # zizmor: ignore[unpinned-uses]
        with:
          fetch-depth: 0
          persist-credentials: false
      # actionlint does not know the `$/` that zizmor would have here.
      - uses: ./  # zizmor: ignore[self-repository]
        with:
          args: --strict
  tests:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v6  # zizmor: ignore[unpinned-uses]
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6  # zizmor: ignore[unpinned-uses]
        with:
          python-version: ${{ matrix.python }}
      - run: make lint test

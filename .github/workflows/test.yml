name: test
on: [push, pull_request]
permissions:
  contents: read

jobs:
  # These runners have a Docker engine, so the container cases of the contract suite run here.
  library:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: ./lab test
      - run: ./lab run 00 01
        env:
          OFFSETLAB_BACKEND: testcontainers

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: docker compose -f docker/compose.yml run --rm lab ./lab run 00

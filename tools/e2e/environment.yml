# Tools that only ./lab test --all needs.
name: offsetlab-checkers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - actionlint=1.7.12
  - docker-compose=5.5.1
  - biome=2.4.10
  - typescript=5.9.3
  # What users have, to try ./lab and the installed library with.
  - conda=26.3.2
  - gradle=9.3.1
  - openjdk=25.0.2

# Checkers that only ./lab test --all needs.
name: offsetlab-checkers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - actionlint=1.7.12
  - docker-compose=5.5.1

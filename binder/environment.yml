# The one definition of the environment: ./lab and Binder both build from it.
name: offsetlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - openjdk=25.0.2
  - maven=3.9.16
  - ijava=1.4.0
  - jupyterlab=4.6.4
  - nbclient=0.11.0
  - nbconvert-core=7.17.2
  - shellcheck=0.11.0

# This has not been run on JitPack.
jdk:
  - openjdk17
before_install:
  - sdk install maven 3.9.9
install:
  - mvn --batch-mode --activate-profiles '!lint' --projects lib/core --also-make -Dmaven.test.skip install

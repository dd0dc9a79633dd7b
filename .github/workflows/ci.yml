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
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Lint, test, build the ISO and test it
        run: bash .ci/run
      - name: Keep the test results and logs
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: test-results
          path: |
            build/build.log
            build/junit-services.xml
            build/test-results/
      - name: Keep the ISO and the package
        if: github.event_name == 'push'
        uses: actions/upload-artifact@v4
        with:
          name: yantrik-os
          compression-level: 0
          retention-days: 7
          path: |
            build/yantrik-os.*
            build/yantrik_*.deb

name: Build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update
      - name: Install a software GPU
        if: runner.os == 'Linux'
        run: source scripts/packages.sh && need_packages "${RUN_PACKAGES[@]}"
      - run: cargo build --release --locked
      - name: Test the engines
        if: runner.os != 'Linux'
        run: "cargo test --locked --lib -- engine:: world::"
      - run: target/release/torus-life bench --size 1024 --seconds 1
      - name: Pack the archive
        run: |
          name=torus-life-$RUNNER_OS-$RUNNER_ARCH
          mkdir "$name" archive
          cp -R README.md LICENSE-* docs "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            cp target/release/torus-life.exe "$name"
            7z a "archive/$name.zip" "$name"
          else
            cp target/release/torus-life assets/torus-life.desktop assets/torus-life.png "$name"
            tar czf "archive/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: torus-life-${{ runner.os }}
          path: archive

  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component rustfmt,clippy --no-self-update
      - run: scripts/test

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
        include:
          # A program needs at least the glibc that it was built with, so it is built with an old one.
          - { os: ubuntu-latest, container: "rust:1.95-bullseye" }
          - { os: macos-latest }
          - { os: windows-latest }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update
      - run: cargo build --release --locked
      - name: Test the engines
        if: runner.os != 'Linux'
        run: |
          cargo test --locked --lib -- engine:: world::
          target/release/torus-life bench --size 1024 --seconds 1
        env:
          TORUS_LIFE_NO_SUBGROUPS: "1"
      - name: Pack the archive
        run: |
          name=torus-life-$RUNNER_OS-$RUNNER_ARCH
          mkdir "$name" archive
          cp -R README.md CHANGELOG.md LICENSE-* docs "$name"
          cp assets/fonts/OFL.txt "$name/LICENSE-INTER"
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

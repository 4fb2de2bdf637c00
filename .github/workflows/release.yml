# Builds a wheel and an archive for each platform, and attaches them, the npm packages, the VS Code extension
# and checksums to a draft release. Each platform runs the tests first.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup update stable && cargo test --locked
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --profile dist --out dist
      - name: Pack the executables of the wheel
        run: |
          python -m zipfile --extract dist/*.whl wheel
          mv wheel/*.data/scripts kbcheck
          chmod +x kbcheck/*
          cp README.md LICENSE kbcheck
          kbcheck/kbcheck content-fixtures/clean
          tar -czf "dist/kbcheck-$GITHUB_REF_NAME-$TARGET.tar.gz" kbcheck
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: python3 npm/pack.py dist
      - run: npm install && npm run --workspace editors/vscode package -- --out "$PWD/dist"
      - run: sha256sum -- * > ../SHA256SUMS
        working-directory: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* SHA256SUMS --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}

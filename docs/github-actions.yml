# Copy to .github/workflows/, and put the owner of kbcheck's repository in place of OWNER.
name: Knowledge base

on: [push, pull_request]

permissions:
  contents: read

jobs:
  kbcheck:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # Runs `kbcheck check --since BASE` and `kbcheck fmt --diff --since BASE`.
      - uses: OWNER/kbcheck@v0.1.0

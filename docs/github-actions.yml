# Copy to .github/workflows/, and set the repository variable KBCHECK_URL to the git URL of kbcheck.
name: Knowledge base

on: [push, pull_request]

permissions:
  contents: read

jobs:
  kbcheck:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && cargo install --locked --git "$KBCHECK_URL" kbcheck
        env:
          KBCHECK_URL: ${{ vars.KBCHECK_URL }}
      - run: kbcheck --format github
      - run: kbcheck fmt --diff
      - run: kbcheck audit --format github

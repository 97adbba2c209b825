# A GitHub Actions workflow: freeze the defects once, run their arms in four jobs, and merge those.
# Set the repository's variable REVIEWER to what pip should install, such as a git URL.
name: Planted defects
on:
  workflow_dispatch:
  schedule:
    - cron: "0 3 * * 1"
permissions:
  contents: read
env:
  APP: http://localhost:3000
  REVIEWER: ${{ vars.REVIEWER }}

jobs:
  freeze:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: pipx install "$REVIEWER" && npm ci && npx playwright install --with-deps chromium
      - run: reviewer plant "$APP" -C study --serve 'npm start' --freeze-only -- npx playwright test
      - uses: actions/upload-artifact@v4
        with:
          name: frozen
          path: |
            study
            !study/.reviewer
          # The freeze is in the study's own .git.
          include-hidden-files: true

  arms:
    needs: freeze
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: pipx install "$REVIEWER" && npm ci && npx playwright install --with-deps chromium
      - uses: actions/download-artifact@v4
        with:
          name: frozen
          path: study
      - run: reviewer plant "$APP" -C study --serve 'npm start' --shard ${{ matrix.shard }}/4 -- npx playwright test
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: study

  answer:
    needs: arms
    runs-on: ubuntu-latest
    steps:
      - run: pipx install "$REVIEWER"
      - uses: actions/download-artifact@v4
        with:
          path: parts
      - run: for part in parts/*; do cp -R "$part/." study; done
      - run: reviewer verify -C study
      # Every arm has run, so this starts nothing. It prints the answer, and fails below the threshold.
      - run: reviewer plant "$APP" -C study --min-noticed 0.6 -- npx playwright test
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: study
          path: study
          include-hidden-files: true

#!/bin/sh
# Makes this study again, in a copy of its first commit: `git worktree add ../again start`.
# It needs reviewer with the extra `walk`, pytest, and Chromium.
set -e
cd shop
reviewer plant "http://localhost:${PORT:-8000}" -C .. --serve 'python serve.py' --max-defects 19 -- pytest -q
cd ..
git add --all
git commit --quiet -m "Run an arm for each defect"

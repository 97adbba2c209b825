#!/bin/sh
# Runs the whole study. Start from the first commit: git switch -c again start && sh reproduce.sh
set -e

commit() { git add --all && git commit --quiet -m "$1"; }
run_plan() { reviewer run --target site -- reviewer walk --serve 'python3 serve.py'; }

reviewer walk --serve 'python3 site/serve.py' --goal weekend --population pilot --run pilot
commit "Walk a pilot on the clean site"

reviewer design --write --population first --population reseed --population cautious \
    --replicates 2 --sessions 12
commit "Plan the arms from the pilot"
reviewer freeze --commit

# The harness halts when an assertion fails.
if ! run_plan; then
    commit "Run the arms until an assertion fails"
    reviewer deviation assertion:half-costs-arrivals --commit --seen results \
        --planned "Stop if removing half the links keeps nobody from the saved places" \
        --did "Ran the remaining arms" \
        --why "Personas take the links that are left. The other defects don't depend on this one."
    run_plan
fi
commit "Run the remaining arms"

reviewer amend --why "Put the overridden assertion on record" --commit
reviewer verify

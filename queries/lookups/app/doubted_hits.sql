SELECT run_id, defect_id, shown_caveats FROM verdicts WHERE doubts > 0;

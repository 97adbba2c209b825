-- The scored verdicts of the defects in $defect_ids (a JSON list), in the pairings where survival is tested.
SELECT verdicts.defect_id, verdicts.pairing, verdicts.population, verdict, basis, shown_caveats AS caveats, doubts
FROM verdicts
SEMI JOIN survival ON survival.defect_id = verdicts.defect_id AND survival.pairing IS NOT DISTINCT FROM verdicts.pairing
WHERE is_scored(verdict) AND copy_of IS NULL AND verdicts.defect_id IN (SELECT unnest(from_json($defect_ids, '["VARCHAR"]')))
ORDER BY run;

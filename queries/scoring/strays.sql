-- Counted sites that land on no defect of their own run: the signal fired there with nothing planted.
CREATE VIEW strays AS
WITH unexplained AS (
    SELECT finding, sites.run, type, page, element, spelling_keys
    FROM sites
    LEFT JOIN repeats USING (finding)
    ANTI JOIN (
        SELECT finding AS landed, page AS landed_page, element AS landed_element FROM distinct_landings WHERE planted
    ) ON landed = coalesce(original, finding) AND landed_page = page AND landed_element IS NOT DISTINCT FROM element
    WHERE counted
)
SELECT finding, run, target, type, page, element, spelling_keys FROM unexplained JOIN runs USING (run);

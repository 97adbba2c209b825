-- Sites that land on no defect of their own run: the signal fired there with nothing planted.
CREATE VIEW strays AS
WITH unexplained AS (
    SELECT finding, run, type, page, element
    FROM sites
    ANTI JOIN (
        SELECT finding AS landed, page AS landed_page, element AS landed_element FROM landings WHERE planted
    ) ON landed = finding AND landed_page = page AND landed_element IS NOT DISTINCT FROM element
)
SELECT finding, run, target, type, page, element FROM unexplained JOIN runs USING (run);

-- Why a finding was discarded.
SELECT cause FROM discards WHERE finding = $finding;

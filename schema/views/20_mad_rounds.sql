CREATE OR REPLACE VIEW mad_rounds AS
SELECT dataset, sample, assembly, run, entry, mad_round.* EXCLUDE (binning_id)
FROM _store.mad_round
JOIN _store.named_binning USING (binning_id)
ORDER BY dataset, sample, assembly, run, round;

COMMENT ON VIEW mad_rounds IS 'One row per look that the MAD filter took at a bin or subgraph.';
COMMENT ON COLUMN mad_rounds.bin IS 'The bin that was refined, or that a finished subgraph went into.';

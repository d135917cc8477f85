CREATE OR REPLACE VIEW mad_histograms AS
SELECT
    dataset, sample, assembly, run, entry, mad_bar.bin, variable,
    bar_low, bar_high, n_before, n_after, cut_low, cut_high
FROM _store.mad_bar
JOIN _store.mad_round USING (binning_id, round)
JOIN _store.named_binning USING (binning_id)
ORDER BY dataset, sample, assembly, run, mad_bar.bin, bar_low;

COMMENT ON VIEW mad_histograms IS 'One row per bar, if not empty, of a bin''s values before and after the MAD filter.';

-- Store the rounds and bars of some binnings. Reads new_round, new_bar and bin_name.

DELETE FROM _store.mad_round WHERE binning_id IN (SELECT unnest($binning_ids));
DELETE FROM _store.mad_bar WHERE binning_id IN (SELECT unnest($binning_ids));

INSERT INTO _store.mad_round BY NAME
SELECT
    new_round.* EXCLUDE (owner, bin_number) REPLACE ($stops[stop + 1] AS stop),
    $binning_ids[owner + 1] AS binning_id, bin
FROM new_round
LEFT JOIN bin_name USING (bin_number);

INSERT INTO _store.mad_bar BY NAME
SELECT
    new_bar.* EXCLUDE (owner, bin_number),
    $binning_ids[owner + 1] AS binning_id, bin, $variable AS variable
FROM new_bar
JOIN bin_name USING (bin_number);

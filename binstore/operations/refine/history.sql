-- Store the rounds and bars of the binnings, from the tables new_round and new_bar.

DELETE FROM _store.mad_round WHERE binning_id IN (SELECT unnest($binning_ids));
DELETE FROM _store.mad_bar WHERE binning_id IN (SELECT unnest($binning_ids));

INSERT INTO _store.mad_round BY NAME FROM new_round;

INSERT INTO _store.mad_bar BY NAME
SELECT new_bar.*, bin, $variable AS variable
FROM new_bar
JOIN new_round USING (binning_id, round);

-- Drop what is stored about the pairs, and store how their repeats are matched now.
-- Both lists come as JSON, which binds many times faster than a list does.

DELETE FROM _store.comparison
USING (SELECT unnest($pairs::JSON::INTEGER[][]) AS pair)
WHERE scoring = $scoring AND binning_a = pair[1] AND binning_b = pair[2];

DELETE FROM _store.repeat_copy
USING (SELECT unnest($pairs::JSON::INTEGER[][]) AS pair)
WHERE scoring = $scoring AND binning_a = pair[1] AND binning_b = pair[2];

INSERT INTO _store.repeat_copy BY NAME
SELECT
    $scoring AS scoring, copy[1] AS binning_a, copy[2] AS binning_b,
    copy[3] AS contig_id, copy[4] AS bin_a, copy[5] AS bin_b
FROM (SELECT unnest($copies::JSON::INTEGER[][]) AS copy);

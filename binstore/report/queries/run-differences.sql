SELECT
    new_entry AS entry, old_entry AS other_entry, round(COLUMNS('^difference'), 3),
    format('{:.2e}', p)::DOUBLE AS p, is_significant
FROM run_differences
WHERE dataset = $dataset AND scoring = $scoring AND {{ at_rank }}
    AND new_entry IN $leading_entries AND old_entry IN $leading_entries
ORDER BY entry, other_entry

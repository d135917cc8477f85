-- One row per binning in `label`, with what its labels look like.

SELECT
    binning_id,
    sum(n_sound) AS n_rows,
    arg_max(bin, n_sound) FILTER (is_missing) AS missing_label,
    max(n_sound) FILTER (is_missing) AS n_missing,
    count(number) = count(*) AND count(*) > 0.8 * n_rows
        AND (min(number) >= 50 OR bool_or(number % 1 != 0)) AS are_measurements,
    bool_and(shortest = longest) AND min(shortest) < max(longest) AND n_rows >= 2 * count(*)
        AS has_one_length_per_bin,
    if(count(number) = count(*), sum(n_sound) FILTER (bin = '0'), NULL) AS n_zeros,
    bool_or(bin = '0' AND is_bin) AS zero_is_bin,
    list(bin ORDER BY bin) FILTER (NOT is_bin AND bin != '') AS left_out,
    sum(n_sound) FILTER (NOT is_bin AND bin != '') AS n_left_out,
    coalesce(max(n_sound) FILTER (bin != '0'), 0) AS n_largest
FROM (
    SELECT
        *, try_cast(bin AS DOUBLE) AS number,
        is_bin AND list_contains($missing, lower(bin)) AS is_missing
    FROM label
)
GROUP BY binning_id
ORDER BY binning_id;

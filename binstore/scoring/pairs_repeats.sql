-- The contigs that a binning lists more than once, each with the bin of every copy.

WITH member AS NOT MATERIALIZED (
    FROM _store.membership WHERE binning_id IN (SELECT unnest($binning_ids::JSON::INTEGER[]))
)

SELECT binning_id, contig_id, list_sort(flatten(list(repeat([bin_id], copies))))
FROM member
SEMI JOIN (FROM member WHERE copies > 1 OR NOT is_first) USING (binning_id, contig_id)
GROUP BY ALL;

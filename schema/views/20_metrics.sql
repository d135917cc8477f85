CREATE OR REPLACE VIEW metrics AS
SELECT * EXCLUDE (position) FROM _store.metric ORDER BY position;

COMMENT ON VIEW metrics IS 'One row per metric, with its definition.';

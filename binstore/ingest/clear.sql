-- Free the memory of the large working tables, for scoring.

DROP TABLE IF EXISTS staged;
DROP TABLE IF EXISTS linked;
DROP TABLE IF EXISTS stranger;
DROP TABLE IF EXISTS remark;

"""The names of well-known binners, by which a table or a report may tell its runs apart."""

BINNER = (
    r"(?i:[a-z]*(?:metabat|maxbin|concoct|vamb|semibin|comebin|metabinner|metacoag|metadecoder"
    r"|solidbin|graphbin|binny|autometa|rosella|lorbin|das_?tool|metawrap|binette|magscot)\d*)"
)
"""The name of a binner, such as MetaBAT2 or TaxVAMB. Both Python and DuckDB apply it."""

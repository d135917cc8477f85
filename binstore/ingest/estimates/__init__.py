"""Loading what other programs report about bins, in four steps.

rows (files -> rows)  ->  owners (rows -> runs)  ->  store  ->  checks (of the resulting state)
"""

from binstore.ingest.estimates.checks import check_reports
from binstore.ingest.estimates.replacement import set_aside_reports
from binstore.ingest.estimates.run import Reports, attach_estimates

__all__ = ["Reports", "attach_estimates", "check_reports", "set_aside_reports"]

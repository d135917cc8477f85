"""Loading what other programs report about bins.

``rows`` reads the files, ``owners`` finds each row's run, ``store`` puts the rows in the place of
earlier ones, and ``checks`` compares the result with the runs' bins.
"""

from binstore.ingest.estimates.checks import check_reports
from binstore.ingest.estimates.replacement import set_aside_reports
from binstore.ingest.estimates.run import Reports, attach_estimates

__all__ = ["Reports", "attach_estimates", "check_reports", "set_aside_reports"]

"""What users do with stored binnings. Each operation is a function of a ``Store``."""

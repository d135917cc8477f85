"""The page's templates, installed as ``binstore.templates``."""

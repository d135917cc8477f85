"""The SQL that defines a database, installed as ``binstore.schema``."""

"""One module per command, named after it, with the command as ``command``."""

"""What the library says while it works. The command line shows both on standard error."""

import logging

note = logging.getLogger("binstore.notes").warning
"""Tell the user something that they should know about a result."""

progress = logging.getLogger("binstore.progress").info
"""Name the step that is under way."""

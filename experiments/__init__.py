"""One script for each figure in the docs. Run them from the project's root with `python -m`."""

"""The figures and listings of the page, by topic. contents.py puts them in order."""

"""A whole installation in one file, which either database can write and read.

The file is gzipped JSON Lines: a header, then for each table a line that names it and its columns, followed by one
array for each row. Sessions are left out, and the search index is rebuilt by its triggers.
"""

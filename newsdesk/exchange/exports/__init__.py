"""A desk's articles as files, written while they are read from the database."""

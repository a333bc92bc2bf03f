"""One module for each measure. Its `measure` yields the rows of the table."""

"""One module for each format in which a model can be asked."""

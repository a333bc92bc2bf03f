"""A small help desk and its agents, for `ringi demo`. Every name in it is invented."""

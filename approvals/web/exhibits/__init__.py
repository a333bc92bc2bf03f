"""Drawing a connector's exhibits. What is long is cut, says so, and can be had whole."""

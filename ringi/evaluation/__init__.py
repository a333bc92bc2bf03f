"""`ringi eval`: an agent runs on cases, with its tools and reviewers played from a file."""

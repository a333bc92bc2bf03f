"""Decides and executes."""

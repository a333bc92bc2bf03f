"""Verifiers of an answer. They are pure: no database, clock or network."""

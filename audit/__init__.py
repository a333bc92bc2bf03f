"""Remembers: the append-only log and its chain. Imports no other app."""

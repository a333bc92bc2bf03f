"""One function for each change of state. Every door calls these, and has no rules of its own.

Locks are taken run first, then action. No tool or model is ever called inside a transaction.
"""

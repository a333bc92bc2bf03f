"""The verdict, as pure functions: no database, clock or network.

`admission.admit` turns a request into a call, or denies it; `verdict.decide` holds the call
against the rules.
"""

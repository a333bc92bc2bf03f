"""Proposes: agents, their runs, model providers and stop conditions. It cannot reach a tool."""

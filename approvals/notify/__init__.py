"""Telling people and programs about actions."""

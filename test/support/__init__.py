"""Helpers that the lit and pytest suites share."""

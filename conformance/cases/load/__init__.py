"""Turns the entries of case files into Cases, with their models and their data."""

"""Proves each finding's condition by experiment on the target. investigation.py has the steps."""

"""Installs and launches the shim on a phone, and reads its records, whatever the backend."""

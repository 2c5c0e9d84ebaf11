"""Imports and exports other formats. Their libraries are optional, so import each on use."""

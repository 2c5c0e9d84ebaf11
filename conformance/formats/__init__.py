"""Imports and exports other formats. Each is loaded only on use, as its library is optional."""

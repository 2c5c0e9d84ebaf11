"""Holds the LiteRT backends, which run the user's own LiteRT libraries through the shim."""

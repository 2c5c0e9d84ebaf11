"""Packs runs into the data that the HTML report's viewer shows. blocks.py puts it together."""

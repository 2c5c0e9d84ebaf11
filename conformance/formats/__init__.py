"""Other formats, in and out. Their libraries are optional, so import each module on use."""

"""Find the neural-network operations that an Android accelerator gets wrong."""

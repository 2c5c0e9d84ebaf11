"""These tests are a package, so that they can share a browser that ends with them."""

pytest_plugins = ["tests.phone.fixtures"]

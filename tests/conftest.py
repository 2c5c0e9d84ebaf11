from hypothesis import settings

pytest_plugins = ["tests.phone.fixtures"]

settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")

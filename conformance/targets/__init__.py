"""Where a model runs: one small protocol, with Android and a simulated driver behind it."""

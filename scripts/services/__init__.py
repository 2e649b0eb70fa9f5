"""Real servers on loopback, for scripts/stack, the tests and the benchmark."""

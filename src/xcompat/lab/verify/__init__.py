"""`check --verify`: loading a user's files in the real environments, which runs their code."""

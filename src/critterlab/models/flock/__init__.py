"""The relational transformer, which learns a swarm by watching it."""

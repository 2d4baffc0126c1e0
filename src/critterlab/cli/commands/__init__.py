"""One command a module. Each imports `lab` only when it runs, so that `--help` is instant."""

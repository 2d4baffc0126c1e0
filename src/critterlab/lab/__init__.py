"""The public functions, one a file. Each puts the layers below together."""

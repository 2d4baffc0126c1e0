"""A transformer that is a game: its tokens, its training data, its dreams and their audit."""

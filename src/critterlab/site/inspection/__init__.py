"""What an inspection adds to the page of a model, and several seeds side by side."""

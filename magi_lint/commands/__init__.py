"""One use case a function. Each returns values, and never prints."""

"""AsciiDoc, read by line: it has no usable parser in Python. Nothing is included, and no condition is evaluated."""

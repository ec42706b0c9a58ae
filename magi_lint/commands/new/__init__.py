"""`new adr`, `new magi` and `new debate`."""

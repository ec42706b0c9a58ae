"""What a kind of record is written against."""

"""What any program needs. It knows no record."""

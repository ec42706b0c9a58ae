"""From the text of any file to what may be citations."""

"""From text to a Plan and the files around it."""

"""Description files that say where an atlas's frames lie."""

"""Unity: reads the .meta file that it keeps beside each asset."""

"""One reader for each model format, and the parsing code that they share."""

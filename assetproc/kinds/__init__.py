"""The kinds of asset."""

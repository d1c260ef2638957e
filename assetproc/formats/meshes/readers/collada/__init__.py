"""Reads COLLADA 1.4 and 1.5, following the Khronos specification. Start at nodes.py."""

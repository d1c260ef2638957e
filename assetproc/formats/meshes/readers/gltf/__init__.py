"""Reads glTF 2.0 and GLB, following the Khronos specification. Start at nodes.py."""

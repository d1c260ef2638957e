"""Reads DirectX .x files, following the X File Format Reference of Direct3D 9. Start at frames.py."""

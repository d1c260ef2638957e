"""Reads ASCII and binary FBX with the ufbx library. Start at nodes.py."""

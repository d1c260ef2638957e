"""Keyframe animation in a form that does not depend on the file format. Start at clips.py."""

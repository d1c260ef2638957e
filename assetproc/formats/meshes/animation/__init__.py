"""The keyed animation that the readers return."""

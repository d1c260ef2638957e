"""Convex pieces that follow a mask's concavities, holes and islands."""

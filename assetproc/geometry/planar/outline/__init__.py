"""The `outline` method: convex pieces that follow a mask's concave parts, holes and islands."""

"""2D geometry: hulls, enclosing polygons, outlines and the rules of Box2D."""

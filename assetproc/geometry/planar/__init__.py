"""2D geometry for sprites: hulls, enclosing polygons, outlines, and Box2D's rules for polygons."""

"""Tiled: reads its tilesets and maps, exports new tilesets, and edits the user's own."""

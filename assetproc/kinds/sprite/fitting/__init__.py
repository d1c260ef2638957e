"""Frames to their shapes: a region for each (`frame_regions`), joined if need be (`fitter`), and fitted (`methods`)."""

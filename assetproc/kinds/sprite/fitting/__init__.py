"""Fits shapes to an image's frames.

`frame_regions` finds the region that each shape is made from. `fitter` lays regions over one another where frames share
a shape, and puts them in a `queue`. From there `methods` fits many shapes at once, and `verify` checks them.
"""

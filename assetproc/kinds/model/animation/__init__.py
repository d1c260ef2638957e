"""Boxes that hold a model through its clips.

A clip is cut at every key into intervals. On each, a keyed value (`curves`) is known by its two ends and by how far it
can sag from the straight line between them. Matrix products carry that bound (`arcs`) down the hierarchy (`rig`) to
the vertices (`patches`). `search` cuts an interval finer only while it might reach past what has been seen, and
`verify` checks the result by plain posing.
"""

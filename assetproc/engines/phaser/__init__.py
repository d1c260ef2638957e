"""Phaser: exports Matter bodies."""

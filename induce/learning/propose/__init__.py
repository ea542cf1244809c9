"""Proposing anchors and steps from what stands around a value. Nothing here judges them."""

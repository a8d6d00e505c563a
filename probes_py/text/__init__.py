"""Normalisers and edit distances: the text work that SQL calls as functions."""

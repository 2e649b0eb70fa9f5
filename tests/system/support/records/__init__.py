"""Fills an installation with every kind of record, through the API of this or an earlier Linnet.

A new kind of record goes in `filler.py`, and how users see it in `snapshot.py`. If some released version
lacks it, it also needs a line in `features.py`.
"""

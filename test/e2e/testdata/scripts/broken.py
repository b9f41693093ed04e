"""Fails with its argument in the error."""
import sys

raise ValueError("no table for " + sys.argv[2])

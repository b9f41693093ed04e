"""Ends at once, with no executor."""
print("nothing to do")

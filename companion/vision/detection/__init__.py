"""The steps by which finder.py gets from a picture to its figures."""

"""Carry out a request. Each kind of request has a module or a folder here."""

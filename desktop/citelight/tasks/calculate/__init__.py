"""Calculations over all the rows of a sheet. No model has any part in them."""

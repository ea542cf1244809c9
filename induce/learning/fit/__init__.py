"""Fitting chains of steps to the labels: of a value, a list, a table or a join."""

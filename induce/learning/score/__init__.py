"""Choosing among the rules that fit, by features of each rule and of what it reads where there are no labels."""

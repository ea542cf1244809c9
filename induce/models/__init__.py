"""The statistical models: the ranker of candidate rules, and the token classifier."""

"""Learning one field again within a wrapper as it stands, so that every other rule stays as it is."""

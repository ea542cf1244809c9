"""Labels: reading them, checking them against a schema and their pages, and finding where they stand."""

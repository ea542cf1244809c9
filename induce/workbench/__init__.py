"""The schema and pattern editors. The browser holds the edits and their history, and the server runs them."""

"""Labels from a spreadsheet."""

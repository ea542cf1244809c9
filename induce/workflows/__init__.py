"""The verbs that span packages: learn, suggest, repair and train."""

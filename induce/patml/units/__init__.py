"""What an expression of each unit but `<regex>` says, and what it finds. The runtime and the learner share these."""

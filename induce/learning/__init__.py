"""From labelled examples to rules. docs/learning.md explains the method."""

"""From examples to a tree of rules. docs/architecture.md follows a label through it."""

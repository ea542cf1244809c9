"""The standard runtime: a compiler, an interpreter, and the engines that run expressions for both."""

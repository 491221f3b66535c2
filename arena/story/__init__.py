"""Events as plain sentences, for terminals, pages and prompts."""

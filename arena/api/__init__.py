"""The functions that `import arena` gives. docs/api.md shows them in use."""

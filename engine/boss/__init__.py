"""I'm the Boss!: deals, splits and influence cards. docs/boss.md has the rules."""

"""What words do to decisions: who can be talked round, who heeds fair warning, and who talks others round."""

"""What transcripts say: scores, ratings, metrics and reports. Never calls a model or an agent."""

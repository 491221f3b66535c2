"""The orchestrator: ask seats, check answers, apply, record."""

"""Exact measures of how players negotiate, from stored records alone. docs/metrics.md defines each."""

"""Boardroom Arena."""

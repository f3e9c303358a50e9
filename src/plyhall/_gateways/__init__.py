"""Thin translations between the hall and each protocol."""

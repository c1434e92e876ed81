"""Analogue circuits."""

"""Restructurings: changes to a whole model that keep it sound."""

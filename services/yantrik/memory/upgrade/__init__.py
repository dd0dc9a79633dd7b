"""Checking stored records against rules that are newer than they are."""

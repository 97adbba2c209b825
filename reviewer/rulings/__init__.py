"""Rulings: their files, which of them stand, and their export."""

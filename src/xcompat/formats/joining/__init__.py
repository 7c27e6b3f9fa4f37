"""Joins the tensors of a checkpoint that several ranks saved, without torch and without holding them."""

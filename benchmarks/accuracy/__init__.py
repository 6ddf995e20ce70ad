"""Accuracy and speed on labelled corpora, through the real commands, beside Annif."""

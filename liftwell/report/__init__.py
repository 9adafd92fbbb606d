"""The static report. pages/ turns published rows into the blocks of blocks.py, and templates/ draws those."""

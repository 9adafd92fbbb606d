"""Result tables from moment tables: Arrow in, Arrow out."""

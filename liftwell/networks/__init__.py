"""The record of the clusters that each network experiment was randomised by."""

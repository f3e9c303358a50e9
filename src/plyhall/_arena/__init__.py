"""Engine matches on one machine or many."""

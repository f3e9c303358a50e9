"""The protocol of the Generic Game Server, which Othello programs speak."""

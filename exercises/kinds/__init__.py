"""The answer kinds and auditors that only this chapter needs."""

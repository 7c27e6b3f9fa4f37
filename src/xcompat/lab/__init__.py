"""The lab: builds real torch environments and measures them. Needs the `lab` extra."""

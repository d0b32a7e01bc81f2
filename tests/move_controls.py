"""Run inside a lesson's kernel: move each control of each live widget to both ends."""

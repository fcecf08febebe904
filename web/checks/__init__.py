"""Drives the built page in headless Chromium, from file://."""

"""What the app remembers and does in the background, with no browser in sight."""

"""What leaves the app: the HTML report, and the surrogate as Python or a spreadsheet."""

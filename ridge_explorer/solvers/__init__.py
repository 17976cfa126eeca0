"""Running a user's solver from the command line. Nothing that serves a browser imports this."""

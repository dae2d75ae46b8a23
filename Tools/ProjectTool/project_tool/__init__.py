"""The command `tickroom`, which makes a new game and keeps its server up to date while it is edited."""

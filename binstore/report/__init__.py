"""The leaderboard as one HTML page, and its charts as files."""

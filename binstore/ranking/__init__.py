"""From scores to a leaderboard, with intervals and tests."""

"""From memberships to counts and scores."""

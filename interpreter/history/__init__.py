"""What has happened in a game, as plain values: events, the state that they fold to, views and narration."""

"""The rewrites behind the passes."""

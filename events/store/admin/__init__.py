"""What an operator needs of Redis: start-up checks, the ACL, backup and removal."""

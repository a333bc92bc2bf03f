"""What past actions say about the permission table. Nothing here changes anything."""

"""The operator's chores: backing up, restoring, archiving and erasing."""

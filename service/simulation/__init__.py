"""What simulation needs of the world: encounter files, processes, and jobs in Redis."""

"""The I/O of simulation: encounter files, worker processes, and jobs in Redis."""

"""The routes under `/v1/combats`."""

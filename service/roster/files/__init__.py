"""CSV, XLSX and ODS files as tables of cells. Nothing here knows what a character is."""

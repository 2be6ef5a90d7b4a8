"""Reading one change of the table, under one hypothesis."""

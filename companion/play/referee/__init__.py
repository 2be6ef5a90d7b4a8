"""Reading what hands did on the table as commands."""

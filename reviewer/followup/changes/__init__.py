"""The ledger of changes, and the logs that show what each one did."""

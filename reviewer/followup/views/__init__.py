"""The ledger, measurements and the audit as text for a terminal."""

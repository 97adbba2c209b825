"""What happens after a study: the ledger, attribution, the audit and the tracer."""

"""What people and agents did in an app: the walker, imported traces, and the signals found in both."""

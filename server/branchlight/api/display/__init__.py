"""What front ends show of a report, worked out from it alone. Nothing here waits or runs anything."""

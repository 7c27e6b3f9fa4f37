"""What lies around the pickle: torch's zip, legacy and tar layouts."""

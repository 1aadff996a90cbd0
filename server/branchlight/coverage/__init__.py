"""Running the user's tests, and what each one reaches."""

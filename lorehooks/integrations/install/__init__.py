"""What `init` sets up. Each step keeps what is there, and is safe to run twice."""

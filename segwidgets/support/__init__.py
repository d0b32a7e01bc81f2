"""What every algorithm stands on: compiling, threads, checks and stepping."""

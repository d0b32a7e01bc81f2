"""Pictures in and out: loading, samples, colour, painting and saving."""

"""Still pictures: learning curves, and what the weights have learned."""

"""What every game is built on: the contract, batches, chance, events and parameters."""

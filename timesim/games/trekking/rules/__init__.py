"""The rules of Trekking Through History, over batches of games."""

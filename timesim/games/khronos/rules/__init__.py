"""The rules of Khronos, over batches of games. Nothing here knows a word of text."""

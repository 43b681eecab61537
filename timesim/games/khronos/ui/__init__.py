"""What boards and figures show of Khronos."""

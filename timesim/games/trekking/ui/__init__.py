"""What boards and figures show of Trekking Through History."""

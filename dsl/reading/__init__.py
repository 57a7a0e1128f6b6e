"""From the disk to text and cells: which files a game may read, and spreadsheets however they were saved."""

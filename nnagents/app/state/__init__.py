"""What a browser tab holds, and what the pages say about it. Nothing here knows of Solara."""

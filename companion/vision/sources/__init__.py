"""Where frames come from: webcams, streams, video files and pictures."""

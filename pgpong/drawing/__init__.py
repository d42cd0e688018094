"""What videos and windows show: the court, the panel and saliency."""

"""What the exports of all engines share."""

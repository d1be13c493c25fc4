"""What every layer shares: records, errors, settings, text and safe writes."""

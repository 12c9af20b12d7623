"""Mail, with its attachments."""

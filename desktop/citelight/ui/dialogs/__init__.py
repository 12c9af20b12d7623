"""The dialogs. Each is given what it shows, and hands back or signals what the user chose."""

"""Values that cross layers. Nothing here reads or writes anything."""

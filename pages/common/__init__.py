"""What several pages show. A page imports from here and from the kit, never from another page."""

"""Files of categories: our own CSV, typed lists, IPTC Media Topics, IAB, SKOS and Annif's subjects."""

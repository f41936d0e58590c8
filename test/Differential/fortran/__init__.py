"""Random Fortran programs: the sites of the C families, with Fortran's own hazards."""

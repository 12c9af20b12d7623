"""Scripts that developers run by hand to remake the sample documents and the pictures in the user guide."""

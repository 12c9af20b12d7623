"""Read and draw PDF files."""

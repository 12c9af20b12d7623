"""Find the passages that answer a question: by keyword and by vector, fused, then reranked."""

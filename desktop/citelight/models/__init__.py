"""The model catalogue, downloads, the encoders and the chat model."""

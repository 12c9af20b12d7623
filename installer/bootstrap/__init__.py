"""Set up a checkout: its Python environment, and the builds of llama.cpp and PyTorch that suit the computer."""

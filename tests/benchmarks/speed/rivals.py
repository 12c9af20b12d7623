"""The usual pipeline, and LlamaIndex, at their defaults. Their clocks start once libraries and models are loaded."""

import importlib.metadata
import time

import torch

from task import run


def stock(task):
    import chromadb
    import llama_cpp
    import pypdf
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(task.encoder, device="cpu")
    client = chromadb.PersistentClient("chroma")
    index = client.create_collection("documents", embedding_function=None)
    started = time.perf_counter()
    texts = [
        "\n".join(page.extract_text() for page in pypdf.PdfReader(path).pages)
        for path in sorted(task.documents.glob("*.pdf"))
    ]
    chunks = [text[start : start + 1000] for text in texts for start in range(0, len(text), 1000)]
    assert chunks, "The stock pipeline reads PDF files only."
    vectors = encoder.encode(chunks)
    for start in range(0, len(chunks), size := client.get_max_batch_size()):
        part = range(start, min(start + size, len(chunks)))
        index.add(list(map(str, part)), vectors[start : part.stop], documents=chunks[start : part.stop])
    yield "indexing", time.perf_counter() - started

    # Four chunks do not fit the default context of 512 tokens.
    model = llama_cpp.Llama(task.model, n_ctx=4096, n_threads=task.cores, n_threads_batch=task.cores, verbose=False)

    def first_token(question):
        context = "\n\n".join(index.query(encoder.encode([question]), n_results=4)["documents"][0])
        messages = [{"role": "user", "content": f"Answer from this context.\n\n{context}\n\nQuestion: {question}"}]
        next(model.create_chat_completion(messages, stream=True))

    yield "first_token", timed(first_token, task.questions)


def peer(task):
    from llama_index.core import Settings, SimpleDirectoryReader, VectorStoreIndex
    from llama_index.embeddings.huggingface import HuggingFaceEmbedding
    from llama_index.llms.llama_cpp import LlamaCPP

    yield "version", importlib.metadata.version("llama-index-core")
    Settings.embed_model = HuggingFaceEmbedding(task.encoder, device="cpu")
    threads = {"n_gpu_layers": 0, "n_threads": task.cores, "n_threads_batch": task.cores}
    Settings.llm = LlamaCPP(model_path=task.model, model_kwargs=threads, verbose=False)
    started = time.perf_counter()
    index = VectorStoreIndex.from_documents(SimpleDirectoryReader(task.documents).load_data())
    yield "indexing", time.perf_counter() - started
    engine = index.as_query_engine(streaming=True)
    yield "first_token", timed(lambda question: next(iter(engine.query(question).response_gen), ""), task.questions)


def timed(first_token, questions):
    """After one question that warms everything up."""
    seconds = []
    for question in ["What is this about?", *questions]:
        started = time.perf_counter()
        first_token(question)
        seconds.append(time.perf_counter() - started)
    return seconds[1:]


def measure(task):
    torch.set_num_threads(task.cores)
    return {"stock": stock, "peer": peer}[task.part](task)


if __name__ == "__main__":
    run(measure)

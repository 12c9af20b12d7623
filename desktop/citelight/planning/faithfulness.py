"""Have the chat model say whether a calculation, put in plain words, is the one that the question asks for."""

from citelight.domain.query import Query
from citelight.models.completion import Completion
from citelight.models.message import Message
from citelight.tasks.calculate.description import described
from citelight.tasks.calculate.grids import Grid
from citelight.tasks.job import Job

_INSTRUCTIONS = """Say whether each calculation is right for its question. It is wrong if it works out something else, \
has a condition that the question does not ask for, or lacks one. Examples:

Table: orders
Question: What does Alder have left to pay?
Calculation: the sum of Net, where Client is “Alder Ltd” and State is not “Settled”
This is right

Table: orders
Question: how much is the parking at the hotel
Calculation: the lowest Net, where Client is “Roe” and State is “Open”
This is wrong

Table: staff
Question: Who earns the most?
Calculation: Name, taking the one for which Salary is highest
This is right

Table: staff
Question: how many people cycle to work
Calculation: the number of rows, where Team is “Sales”
This is wrong

Table: trips
Question: Is any trip longer than 500 miles?
Calculation: whether the number of rows is more than 0, where Distance is more than 500
This is right

Table: trips
Question: fuel cost of Ana's trips in June
Calculation: the sum of Fuel, where Driver is “Ana”
This is wrong"""


def chance_of_right(job: Job, question: str, query: Query, grid: Grid) -> float:
    assert job.judge
    lines = f"Table: {grid.name}", f"Question: {question}", f"Calculation: {described(query.select, grid)}"
    request = Message("user", "\n".join(" ".join(line.split()) for line in lines))
    completion = Completion(job.judge, [Message("system", _INSTRUCTIONS), request], job.stop)
    return completion.chance("This is", "right", rather_than="wrong")

from inspect_ai import Task, task
from inspect_ai.dataset import FieldSpec, csv_dataset
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import model_graded_qa
from inspect_ai.solver import solver


@solver
def given_answer():
    """Hands each item's own answer to the scorer, and calls no model."""

    async def solve(state, generate):
        state.output = ModelOutput.from_content("given", state.metadata["answer"])
        return state

    return solve


def stand_in_judge(messages, *_):
    """Stands in for a model, so that the example needs no API key. One reply has no grade."""
    prompt = messages[-1].text
    reply = "The answer is right. GRADE: C"
    if "17 + 25" in prompt:
        reply = "The sum is 42. GRADE: I"
    if "3 km" in prompt:
        reply = "Let me think about that."
    output = ModelOutput.from_content("stand-in", reply)
    output.usage = ModelUsage()
    return output


@task
def judge(items="plants.csv"):
    return Task(
        dataset=csv_dataset(items, FieldSpec(input="question", metadata=["answer"])),
        solver=given_answer(),
        scorer=model_graded_qa(model=get_model("mockllm/model", custom_outputs=stand_in_judge)),
    )

"""What a model is asked to answer with. The descriptions are part of the prompts."""

from typing import Literal

from pydantic import BaseModel, Field


class Java(BaseModel):
    imports: list[str] = Field([], description="Such as java.util.List, or static org.mockito.Mockito.mock")
    arrange: str = Field("", description="Statements, one a line, that build the receiver and the arguments")
    act: str = Field(description="The call under test, as one expression")


class _Explained(BaseModel):
    why: str = Field("", description="In a sentence or two, what the input must be like")


class Proposal(Java, _Explained):
    pass


class Trace(BaseModel):
    reason: str = Field(description="The line and condition at which the call leaves the path, if it does")
    reaches: bool


class Claim(BaseModel):
    of: str = Field(description="result, or a variable, and then any getters: result.getItems().size()")
    equals: str = Field(description='A Java constant: 2, "a", null, Colour.RED, new int[] {1}, List.of("a")')


class Outcome(BaseModel):
    because: str = Field("", description="One sentence")
    kind: Literal["returns", "throws", "unknown"]
    exception: str = Field("", description="If it throws, the qualified name of the exact class")
    claims: list[Claim] = Field([], description="If it returns, what holds afterwards")

    def same_as(self, other: "Outcome") -> bool:
        return self._essence() == other._essence()

    def _essence(self) -> object:
        claims = {(claim.of.strip(), claim.equals.strip()) for claim in self.claims}
        return self.kind, self.exception.rpartition(".")[2], claims


class TableRow(BaseModel):
    id: int
    input: Java | None = Field(None, description="Only for a row that has none yet")
    cells: list[str] = Field(description="For each column its outcome, or - if it is not evaluated")
    expected: Outcome
    behaviour: str = Field(description="What the method does, in a few words: rejects the order")
    circumstance: str = Field(description="When it does that, in a few words: the basket is empty")


class Table(BaseModel):
    intent: str = Field(description="What the method is for, in one sentence")
    rows: list[TableRow]


class SpecifiedCase(BaseModel):
    id: int
    expected: Outcome


class Specified(BaseModel):
    cases: list[SpecifiedCase]

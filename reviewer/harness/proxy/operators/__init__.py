"""The operators, by name. To add one, write its class and list it here."""

from reviewer.harness.proxy.operators import access, content, controls, network
from reviewer.harness.proxy.operators.base import Operator, PageOperator, RequestOperator

__all__ = ["OPERATORS", "Operator", "PageOperator", "RequestOperator"]

OPERATORS: dict[str, Operator] = {
    operator.name: operator
    for operator in (
        controls.DeadControl(),
        controls.CoveredControl(),
        controls.MissingElement(),
        controls.DeadInput(),
        controls.WrongLink(),
        content.WrongText(),
        content.WrongNumber(),
        content.DroppedRow(),
        content.DuplicatedRow(),
        content.BrokenImage(),
        network.FailedRequest(),
        network.SlowRequest(),
        network.WrongJson(),
        network.ScriptError(),
        network.LostSave(),
        access.NoLabel(),
        access.NoAlt(),
        access.LowContrast(),
        access.OffscreenOnPhone(),
    )
}

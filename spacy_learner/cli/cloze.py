"""spacy-learner cloze"""

import argparse
import json
import math
from collections.abc import Callable, Iterator
from string import ascii_uppercase as LETTERS
from typing import TYPE_CHECKING, Any

from spacy_learner.cli.options import Subparsers, positive_integer
from spacy_learner.cli.terminal import printable, table_lines, tell, with_progress
from spacy_learner.errors import UserError

if TYPE_CHECKING:
    from spacy_learner.cloze.checking import Finding
    from spacy_learner.cloze.items import Faulty, Item
    from spacy_learner.cloze.solver import Solution

BAR_WIDTH = 20


def register(subparsers: Subparsers) -> None:
    summary = "solve and check gap-fill tests"
    parser = subparsers.add_parser("cloze", help=summary, description=f"{summary.capitalize()}.")
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def add(name: str, run: Callable[[argparse.Namespace], int], summary: str) -> argparse.ArgumentParser:
        action = actions.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        action.set_defaults(run=run, text=None, options=None, method="likelihood")
        alone = name in ("solve", "check")
        action.add_argument(
            "items", nargs="?" if alone else None, metavar="ITEMS", help='JSON Lines, a table, a paper, or "-"'
        )
        if alone:
            action.add_argument("--text", help="one item's text, in place of ITEMS")
            action.add_argument(
                "--options", nargs="+", action="append", metavar="OPTION", help="a gap's options; once for each gap"
            )
        action.add_argument("--model", metavar="NAME", help="a masked language model, or a solver that you trained")
        return action

    for action, written in (
        (add("solve", solve, "choose an option for each gap"), ".jsonl, .csv or .xlsx"),
        (add("evaluate", evaluate, "compare the answers with the keys"), ".json"),
    ):
        action.add_argument("--method", choices=["likelihood", "cosine"], help="cosine is a baseline")
        action.add_argument("-o", "--output", metavar="FILE", help=f"write a {written} file")
    action = add("check", check, "list gaps whose key looks wrong, or where two options fit")
    action.add_argument("-o", "--output", metavar="FILE", help="write a .jsonl, .csv or .xlsx file")
    action = add("train", train, "fine-tune on items with keys")
    action.add_argument("-o", "--output", metavar="DIR", required=True, help="where to write the solver")
    action.add_argument("--epochs", type=positive_integer, metavar="N", help="passes over the items (default: 3)")
    action.add_argument("--layers", type=positive_integer, metavar="N", help="top layers that learn (default: 6)")
    action.add_argument("--learning-rate", type=learning_rate, metavar="R", help="default: 5e-5")
    action.add_argument("--seed", type=int, metavar="N", help="default: 0")


def learning_rate(text: str) -> float:
    if not (math.isfinite(rate := float(text)) and 0 < rate <= 0.01):
        raise argparse.ArgumentTypeError(f'"{text}" is not a number above 0 and up to 0.01')
    return rate


def read(args: argparse.Namespace, suffixes: tuple[str, ...], keys: bool = True) -> "list[Item | Faulty]":
    """Check the output and read the items, before the model is loaded. Faulty ones are reported here."""
    from spacy_learner.cloze.formats import read_items, typed_items
    from spacy_learner.cloze.items import Faulty
    from spacy_learner.corpus.writing import check_output

    if (args.items is None) == (args.text is None):
        raise UserError('Give either a file of items, or one item: --text "She ___ yesterday." --options left leaves')
    typed = args.text is not None or args.options
    if args.output:
        check_output(args.output, [None if typed else args.items, args.model], suffixes)
    items = typed_items(args.text or args.items, args.options, keys) if typed else read_items(args.items, keys)
    problems = [item.problem for item in items if isinstance(item, Faulty)]
    if len(problems) == len(items):
        raise UserError(problems[0] + " No other item can be read either." * (len(items) > 1))
    for problem in problems:
        tell(problem)
    return items


def solved(args: argparse.Namespace, items: "list[Item | Faulty]") -> "Iterator[Solution | Faulty]":
    from spacy_learner.cloze.solver import Solver

    return with_progress(Solver.named(args.model, args.method).solve(items), len(items), "items")


def sound(items: "list[Item | Faulty]") -> "list[Item]":
    from spacy_learner.cloze.items import Item

    return [item for item in items if isinstance(item, Item)]


def status(items: "list[Item | Faulty]") -> int:
    if faulty := len(items) - len(sound(items)):
        tell(f"{faulty:,} of {len(items):,} items could not be read.")
    return int(faulty > 0)


def solve(args: argparse.Namespace) -> int:
    from spacy_learner.cloze.items import Faulty, counted
    from spacy_learner.cloze.rows import gap_rows, item_record
    from spacy_learner.corpus.writing import WRITERS, write_rows

    items = read(args, tuple(WRITERS), keys=False)
    results = solved(args, items)
    if not args.output:
        for result in results:
            if not isinstance(result, Faulty):
                print(*solution_lines(result), "", sep="\n")
        return status(items)
    if args.output.lower().endswith(".jsonl"):
        write_rows(map(item_record, results), args.output)
    else:
        width = max(len(options) for item in sound(items) for options in item.options)
        write_rows((row for result in results for row in gap_rows(result, width)), args.output)
    tell(f"Wrote {counted(len(items), 'item')} to {args.output}.")
    return status(items)


def solution_lines(solution: "Solution") -> Iterator[str]:
    yield printable(f"Item {solution.item.id}")
    yield from (f"  {printable(line)}".rstrip() for line in solution.filled.strip().splitlines())
    gaps = zip(solution.item.options, solution.probabilities, solution.answers, strict=True)
    for number, (options, probabilities, answer) in enumerate(gaps, 1):
        yield f"  Gap {number}: {LETTERS[answer]}"
        for index, (option, probability) in enumerate(zip(options, probabilities, strict=True)):
            bar = "#" * round(probability * BAR_WIDTH)
            mark = ">" if index == answer else " "
            yield f"  {mark} {percent(probability):>4} {bar:{BAR_WIDTH}} ({LETTERS[index]}) {printable(option)}"


def percent(probability: float) -> str:
    return "<1%" if probability < 0.01 else ">99%" if probability > 0.99 else f"{probability:.0%}"


def evaluate(args: argparse.Namespace) -> int:
    from spacy_learner.cloze import evaluation
    from spacy_learner.cloze.items import counted
    from spacy_learner.cloze.solver import Solution
    from spacy_learner.corpus.writing import whole_or_nothing

    items = read(args, (".json",))
    keyless = sum(item.keys.count(None) for item in sound(items))
    if keyless == sum(len(item.keys) for item in sound(items)):
        raise UserError(f'{args.items}: no item has a key. Add the answers, or use "cloze solve".')
    figures = evaluation.evaluate([result for result in solved(args, items) if isinstance(result, Solution)])
    header = ["options", "gaps", "accuracy", "95% interval", "mean confidence", "calibration error"]
    rows = [
        [
            kind,
            f["gaps"],
            f["accuracy"],
            "{:.3f} to {:.3f}".format(*f["interval"]),
            f["confidence"],
            f["calibration_error"],
        ]
        for kind, f in figures.items()
    ]
    print(*table_lines(header, rows, lambda cell: f"{cell:.3f}" if isinstance(cell, float) else str(cell)), sep="\n")
    if keyless:
        tell(f"Left out: {counted(keyless, 'gap')} without a key.")
    if args.output:
        with whole_or_nothing(args.output) as draft:
            draft.write_text(json.dumps(figures, indent=1) + "\n", "utf-8")
    return status(items)


def check(args: argparse.Namespace) -> int:
    from spacy_learner.cloze.checking import findings
    from spacy_learner.cloze.items import Faulty, counted
    from spacy_learner.cloze.rows import faulty_finding_row, finding_row
    from spacy_learner.corpus.writing import WRITERS, write_rows

    items = read(args, tuple(WRITERS))
    rows: list[dict[str, Any]] = []
    count = 0
    for result in solved(args, items):
        if isinstance(result, Faulty):
            rows.append(faulty_finding_row(result))
            continue
        for finding in findings(result):
            rows.append(finding_row(result, finding))
            count += 1
            if not args.output:
                print(*finding_lines(result, finding, rows[-1]["context"]), sep="\n")
    if args.output:
        write_rows(rows, args.output)
    keys = [key for item in sound(items) for key in item.keys]
    tell(f"{count:,} of {counted(len(keys), 'gap')} to look at again.")
    if None in keys:
        tell(f"No key to check in {counted(keys.count(None), 'gap')}.")
    return status(items)


def finding_lines(solution: "Solution", finding: "Finding", context: str) -> Iterator[str]:
    item, gap = solution.item, finding.gap
    problem = "the key looks wrong" if finding.problem == "key" else "two options fit"
    yield printable(f"Item {item.id}, gap {gap + 1}: {problem}")
    yield f"  {printable(context)}"
    for index in finding.options:
        mark = "key" if index == item.keys[gap] else "   "
        chance = percent(solution.probabilities[gap][index])
        yield f"  {mark} {chance:>4} ({LETTERS[index]}) {printable(item.options[gap][index])}"


def train(args: argparse.Namespace) -> int:
    from spacy_learner.cloze.solver import Solver
    from spacy_learner.corpus.writing import whole_or_nothing

    items = read(args, ())
    start = Solver.named(args.model)
    from spacy_learner.cloze import training  # needs the extra, which the line above has checked

    given = {name: getattr(args, name) for name in ("epochs", "layers", "learning_rate", "seed")}
    schedule = training.Schedule(**{name: value for name, value in given.items() if value is not None})
    with whole_or_nothing(args.output) as draft:
        outcome = training.train(sound(items), start, draft, schedule, tell)
    gaps = "held-out gaps" if outcome["held_out"] else "training gaps (too few to hold any out)"
    before, after = outcome["before"], outcome["after"]
    print(f"Accuracy on {after['gaps']:,} {gaps}: {before['accuracy']:.3f} before, {after['accuracy']:.3f} after.")
    tell(f"Wrote the solver to {args.output}. Use it with: --model {args.output}")
    return status(items)

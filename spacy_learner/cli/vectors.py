"""spacy-learner vectors expand, evaluate"""

import argparse
import json
from collections.abc import Iterator
from typing import Any

from spacy_learner.cli.options import Subparsers, add_inputs, open_inputs, positive_integer
from spacy_learner.cli.terminal import format_cell, printable, table_lines, tell, with_progress

METHODS = ("auto", "least-squares", "ridge", "procrustes", "whitened", "local")
SHARED_OPTIONS = ("method", "rescale", "language", "pretokenized", "lowercase")
CONDITIONS = {"base": "no import", "random": "random vectors", "imported": "imported"}


def register(subparsers: Subparsers) -> None:
    summary = "expand one set of word vectors from another"
    parser = subparsers.add_parser("vectors", help=summary, description=f"{summary.capitalize()}.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    expand = add_command(commands, "expand", "import the donor's other words into the base")
    expand.add_argument("-o", "--output", required=True, metavar="PATH", help="a .vec file, or a folder for a pipeline")
    expand.add_argument(
        "--corpus", nargs="+", action="extend", metavar="INPUT", help="import only the words of these texts"
    )
    expand.add_argument("--text-column", metavar="C", help='the column that holds the texts (default: "text")')
    expand.set_defaults(run=run_expand)

    evaluate = add_command(commands, "evaluate", "classify labelled texts with and without the imported words")
    add_inputs(evaluate)
    add = evaluate.add_argument
    add("--target", "--label-column", default="label", metavar="C", help='the column of labels (default: "label")')
    add("--classifier", choices=("linear", "lstm"), default="linear", help="default: linear")
    add("--folds", type=positive_integer, default=5, metavar="K", help="default: 5")
    add(
        "--per-class",
        type=positive_integer,
        nargs="*",
        metavar="N",
        help="the learning curve's sizes, in texts a label",
    )
    add("--epochs", type=positive_integer, default=5, metavar="N", help="of the LSTM (default: 5)")
    add("--max-tokens", type=positive_integer, metavar="N", help="read a text's first N (default: all; LSTM: 200)")
    add("--seed", type=int, default=0, metavar="N", help="for folds, weights and random vectors (default: 0)")
    add("-o", "--output", metavar="F.json", help="write every figure")
    add("--plot", metavar="F.png", help="draw the learning curves (.png, .svg or .pdf)")
    evaluate.set_defaults(run=run_evaluate)


def add_command(commands: Subparsers, name: str, summary: str) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
    add = parser.add_argument
    add("base", metavar="BASE", help="a spaCy pipeline, or a word2vec, GloVe or fastText file")
    add("donor", metavar="DONOR", help="the vectors to import from, in any of the same forms")
    add("--method", choices=METHODS, default="auto", help="the map (default: the best on held-out shared words)")
    add("--no-rescale", dest="rescale", action="store_false", help="leave mapped vectors as short as they come")
    add("--language", "--lang", metavar="CODE", help="of the texts and a new pipeline (default: a pipeline's, or en)")
    add("--pretokenized", action="store_true", help="the texts already have a space between any two tokens")
    add("--lowercase", action="store_true", help="look the words of the texts up in lower case")
    return parser


def run_expand(args: argparse.Namespace) -> int:
    from spacy_learner.vectors import expand

    options = {name: getattr(args, name) for name in (*SHARED_OPTIONS, "corpus", "text_column")}
    report = expand(args.base, args.donor, args.output, **options).report
    print(*expansion_lines(report), sep="\n")
    if not report["imported"]:
        among = " among those of the corpus" if args.corpus else ""
        tell(f"The donor has no word{among} that the base lacks, so the output holds only the base's vectors.")
    if report["left_out"]:
        tell(f"A .vec file cannot hold words with white space: left out {len(report['left_out']):,}.")
    tell(f"Wrote {args.output}.")
    return tell_problems(report["unread"])


def run_evaluate(args: argparse.Namespace) -> int:
    from spacy_learner.corpus.writing import check_output, whole_or_nothing
    from spacy_learner.vectors import evaluate
    from spacy_learner.vectors.formats import paths_of
    from spacy_learner.vectors.texts import labelled_texts

    for path, suffixes in ((args.output, (".json",)), (args.plot, (".png", ".svg", ".pdf"))):
        if path:
            check_output(path, [*args.inputs, *paths_of(args.base, args.donor)], suffixes)
    texts, labels, problems = labelled_texts(open_inputs(args), args.target)
    names = (*SHARED_OPTIONS, "classifier", "folds", "per_class", "epochs", "max_tokens", "seed")
    result = evaluate(
        args.base,
        args.donor,
        texts,
        labels,
        progress=lambda runs: with_progress(runs, len(runs), "folds"),
        **{name: getattr(args, name) for name in names},
    )
    if args.output:
        with whole_or_nothing(args.output) as draft:
            draft.write_text(json.dumps(result, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    if args.plot:
        from spacy_learner.vectors.curves import draw_curves

        draw_curves(result, args.plot)
    print(*expansion_lines(result["expansion"]), "", *evaluation_lines(result), sep="\n")
    if result["skipped"]:
        tell(f"Passed over {result['skipped']:,} without words or without a label.")
    return tell_problems(problems)


def tell_problems(problems: list[str]) -> int:
    for problem in problems:
        tell(f"Could not read {problem}")
    return 1 if problems else 0


def three_places(value: Any) -> str:
    return f"{value:.3f}" if isinstance(value, float) else format_cell(value)


def expansion_lines(report: dict[str, Any]) -> Iterator[str]:
    chosen = report["map"]
    yield f"Imported {report['imported']:,} words into a base of {report['base_words']:,}."
    whose = "corpus's" if "tokens" in report["coverage"] else "donor's"
    for unit, share in report["coverage"].items():
        change = "{before:.1%} before, {after:.1%} after".format(**share)
        yield f"Coverage of the {whose} {share['total']:,} {unit}: {change}."
    yield f"Map: {chosen['method']}, from {chosen['shared']:,} shared words, stretched by {chosen['stretch']:.2f}."
    yield f"\nOn {chosen['held_out']:,} held-out shared words, each ranked among {chosen['ranked_among']:,}:"
    names = sorted(chosen["maps"], key=lambda name: name != chosen["method"])
    rows = [[name, *chosen["maps"][name].values()] for name in names]
    yield from table_lines(["map", "cosine", "precision at 1", "precision at 10"], rows, three_places)
    if report["examples"]:
        yield "\nImported words and their neighbours in the base:"
    for word, neighbours in report["examples"].items():
        yield printable(f"  {word}: {', '.join(neighbours)}")


def interval(gain: dict[str, float]) -> str:
    return "{gain:+.3f} [{low:+.3f}, {high:+.3f}]".format(**gain)


def evaluation_lines(result: dict[str, Any]) -> Iterator[str]:
    yield "{texts:,} texts, {labels} labels, {folds} folds, {classifier} classifier.".format(**result)
    share, mean = result["share_with_import"], result["imports_per_text"]
    yield f"{share:.1%} of the texts have an imported word; {mean:.2f} imports per text.\n"
    rows = [
        [label, *result["scores"][name].values(), *map(interval, result["gain_over"].get(name, {}).values())]
        for name, label in CONDITIONS.items()
    ]
    header = ["vectors", "accuracy", "macro F1", "import's gain [95%]", "in macro F1 [95%]"]
    yield from table_lines(header, [[*row, "", ""][: len(header)] for row in rows], three_places)
    yield "\nLearning curve (accuracy):"
    rows = [
        [
            point["per_class"] or "all",
            *(point["scores"][name]["accuracy"] for name in CONDITIONS),
            *(interval(gain["accuracy"]) for gain in point["gain_over"].values()),
        ]
        for point in result["learning_curve"]
    ]
    header = ["per label", "no import", "random", "imported", "gain over no import", "gain over random"]
    yield from table_lines(header, rows, three_places)
    yield ""
    for name, gains in result["gain_over"].items():
        gain = gains["accuracy"]
        verdict = "it helped" if gain["low"] > 0 else "it did harm" if gain["high"] < 0 else "no clear difference"
        yield f"Against {CONDITIONS[name]}: {verdict}."

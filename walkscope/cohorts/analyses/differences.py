"""The groups' measures, compared."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, cast

import numpy as np
import pandas as pd

from walkscope.analysis import Caution, Context, Engine, Figures
from walkscope.cohorts import figures
from walkscope.cohorts.analyses.common import (
    BENJAMINI,
    BetweenGroups,
    CohortResult,
    Relabellings,
    design_cautions,
    relabelled,
)
from walkscope.cohorts.analyses.measures import SpecimenMeasures, SpecimenMeasuresResult
from walkscope.cohorts.design import Design
from walkscope.cohorts.flows import Driving
from walkscope.cohorts.glossary import DISTRIBUTIONS, MEASURES
from walkscope.cohorts.measuring import QUANTILES
from walkscope.cohorts.statistics import RELABELLINGS, compare_columns, is_exact, survives_adjustment
from walkscope.cohorts.storage import specimens_of
from walkscope.errors import InputError
from walkscope.monte_carlo import LEVEL
from walkscope.verdict import Verdict
from walkscope.walk.units import significant
from walkscope.walk.walker import Walker
from walkscope.wording import counted, in_prose, listed, quoted

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

COVARIATES = {"size": "nodes", "density": "mean_degree"}
COVARIATE_LEVEL = 0.1
"""A difference in size need not be significant itself to drive another."""
QUICK_RELABELLED_VALUES = 5 * 10**8
MEASURES_IN_REPORT = 8


class GroupDifferences(BetweenGroups[pd.DataFrame]):
    name = "group-differences"
    title = "Differences between the groups"

    walker: Walker = Walker()
    driving: Driving | None = Driving()
    by: str | None = None
    only: tuple[str, ...] = ()
    """The measures to test, by default all. The fewer there are, the less q has to allow for."""
    relabellings: Relabellings = RELABELLINGS
    """How many are sampled, where there are too many to try them all."""

    @property
    def measures(self) -> SpecimenMeasures:
        return SpecimenMeasures(walker=self.walker, driving=self.driving, by=self.by)

    def needs(self, context: Context) -> Sequence[SpecimenMeasures]:
        return [self.measures]

    def is_quick(self, context: Context) -> bool:
        design = self.design(context)
        count = design.count if is_exact(design) else self.relabellings
        return count * context.get(self.measures).table.size * (len(design.names) - 1) <= QUICK_RELABELLED_VALUES

    def run(self, context: Context) -> pd.DataFrame:
        design, sources = self.design(context), [each.source for each in specimens_of(context.dataset).usable]
        measured = context.get(self.measures)
        if lacking := [name for name in self.only if name not in MEASURES or name not in measured.table]:
            offered = listed(measured.table.columns[2:], len(MEASURES))
            raise InputError(f"These specimens have no measure {quoted(lacking[0])}. They have {offered}.")
        values = measured.table.pivot(index="source", columns="region").reindex(sources)
        compare = partial(compare_columns, design=design, relabellings=self.relabellings, seed=self.seed)
        sizes = compare(values[list(COVARIATES.values())])
        tests = compare(values[[name for name in MEASURES if name in self.only]] if self.only else values)
        causes = ["size"] if measured.method.is_dense else list(COVARIATES)  # dense ones are counted at one density
        follows = [
            _follows(values, sizes, column, p, design, causes)
            for column, p in zip(tests.index, tests["p"], strict=True)
        ]
        tests.insert(list(tests.columns).index("q") + 1, "follows", follows)
        return tests.rename_axis(["measure", "region"]).reset_index()


def _follows(
    values: pd.DataFrame, sizes: pd.DataFrame, column: tuple[str, str], p: float, design: Design, causes: list[str]
) -> str:
    """Size or density, if the groups differ in it, and in this measure only as far as that explains."""
    (measure, region), floor = column, design.smallest_p * 1.001
    differing = {
        cause: (COVARIATES[cause], region)
        for cause in MEASURES[measure].follows
        if cause in causes and sizes["p"][COVARIATES[cause], region] <= max(COVARIATE_LEVEL, floor)
    }
    if not differing or not p <= max(LEVEL, floor):
        return ""
    numbers = values[[column, *differing.values()]].to_numpy()
    numbers = np.log(numbers, out=numbers.copy(), where=~(numbers <= 0).any(axis=0))  # measures grow as powers of size
    return "" if survives_adjustment(numbers[:, 0], numbers[:, 1:], design) else " and ".join(differing)


class GroupDifferencesResult(CohortResult[pd.DataFrame]):
    analysis: GroupDifferences
    table_name = "differences"
    cites = (BENJAMINI,)

    @cached_property
    def design(self) -> Design:
        return self.analysis.design(self.context)

    @cached_property
    def measured(self) -> SpecimenMeasuresResult:
        engine = cast(Engine, self.context.computed)
        return cast(SpecimenMeasuresResult, engine.locate(self.analysis.measures.on(self.dataset)))

    @property
    def ranked(self) -> list[str]:
        """The measures, from the clearest difference down."""
        tests = self.value.assign(size=-self.value["effect"].abs()).sort_values(["p", "size"])
        return list(dict.fromkeys(tests["measure"]))

    def table(self) -> pd.DataFrame:
        table = self.value.assign(unit=list(map(self.measured.unit, self.value["measure"])))
        return table if self.analysis.by else table.drop(columns="region")

    def with_units(self) -> pd.DataFrame:
        """The table for a reader, from the least p up."""
        table = self.table().sort_values("p", kind="stable")
        table = table.assign(measure=table["measure"].map(self.measured.heading)).drop(columns="unit")
        return table if table["follows"].any() else table.drop(columns="follows")

    def cautions(self) -> list[Caution]:
        found = [*self.measured.cautions(), *design_cautions(self.specimens, self.design)]
        for cause, tests in self.value[self.value["follows"] != ""].groupby("follows"):
            found.append(
                Caution(
                    f"The groups differ in {cause}, which alone could explain the difference in "
                    f"{in_prose(self._named(tests), 12)}: it is no longer significant after allowing for {cause}."
                )
            )
        if self.analysis.only:
            found.append(Caution("p and q hold only if these measures were chosen before their results were seen."))
        return found

    def verdicts(self) -> list[Verdict]:
        return [measures_verdict(self.value, self.design, self._named(self.value), self._null)]

    def dots(self, measure: str) -> "Figure":
        rows, design = self.measured.rows, self.design
        if design.paired:
            rows = rows[rows["specimen"].isin([self.specimens.usable[row].name for row in design.rows])]
        table, title = rows.assign(value=rows[measure]), self.measured.heading(measure)
        return figures.dots(table, self.colour_order, design.names[::-1], title, paired=design.paired)

    def effects(self) -> "Figure":
        names = self.design.names
        axis = f"Hedges' g, {names[0]} − {names[1]}" if len(names) == 2 else "η², the share of variation between groups"
        return figures.effects(self.table(), [MEASURES[name].title for name in self.value["measure"]], axis)

    def distribution(self, name: str) -> "Figure":
        rows, title = self.measured.rows, self.measured.heading(name)
        quantiles = self.measured.value.quantiles[name][rows.index]
        return figures.distributions(quantiles, QUANTILES, rows, self.colour_order, self.design.names[::-1], title)

    @property
    def each_curve(self) -> str:
        return "each region of each specimen" if self.analysis.by else "each specimen"

    def said_of(self, measure: str) -> str:
        """Its meaning, and its test."""
        meaning, tests = MEASURES[measure].meaning, self.value[self.value["measure"] == measure]
        if self.analysis.by:
            differing = tests.loc[tests["q"] <= LEVEL, "region"].tolist()
            return f"{meaning} It differs (q ≤ {LEVEL}) in {in_prose(differing) or 'no region'}."
        test = tests.iloc[0]
        if np.isnan(test["p"]):
            return f"{meaning} Too few specimens have it for a test."
        size, unit = f"η² = {test['effect']:.2g}", f" {self.measured.unit(measure)}".rstrip()
        if "difference" in test:
            difference, low, high = (significant(float(f"{test[key]:.3g}")) for key in ("difference", "low", "high"))
            size = (
                f"The difference, {' − '.join(self.design.names)}, is {difference}{unit} (95% interval {low} to "
                f"{high}), g = {significant(round(test['effect'], 2))}"
            )
        follows = f" The difference in {test['follows']} alone could explain it." if test["follows"] else ""
        few = f" Only {test['specimens']} specimens have it." if test["specimens"] < len(self.design.rows) else ""
        return f"{meaning} {size}, p = {test['p']:.2g}, q = {test['q']:.2g}.{follows}{few}"

    def figures(self) -> Figures:
        drawn: Figures = {"The size of the difference in every measure.": self.effects()}
        for name in self.ranked[:MEASURES_IN_REPORT]:
            drawn[f"{MEASURES[name].title}: a dot for each specimen, and a line at the mean. {self.said_of(name)}"] = (
                self.dots(name)
            )
        for name in self.measured.value.quantiles:
            drawn[f"{DISTRIBUTIONS[name].title}: a curve for {self.each_curve}."] = self.distribution(name)
        return drawn

    def methods(self) -> str:
        design, tested = self.design, int(self.value["p"].notna().sum())
        test, size = "F", "Effect sizes are η²."
        if len(design.names) == 2:
            test = "the difference of means, two-sided as twice the smaller tail"
            size = (
                f"Differences are {' minus '.join(design.names)}, with {'paired t' if design.paired else 'Welch'} 95% "
                f"confidence intervals and Hedges' g{' of the paired differences' * design.paired}."
            )
        adjusted = (
            " A difference was put down to size or density where an F test no longer found it in a linear model with "
            "the logarithms of the number of nodes or of the mean degree."
        )
        names = list(dict.fromkeys(self.value["measure"]))
        titles = in_prose(list(map(_in_lower_case, names)), len(names))
        chosen = f"Of {len(self.measured.names)} measures taken, the test was of {titles}. "
        return (
            f"{self.measured.methods_of(names)} {chosen * bool(self.analysis.only)}"
            f"With the specimen as the unit, {in_prose(design.names, 20)} ({design.described}) were compared by a "
            f"permutation test of {test}, over {self._null}. {size} q-values control the false discovery rate over "
            f"{counted(tested, 'test')} (Benjamini and Hochberg).{adjusted * bool(self.value['follows'].any())}"
        )

    @property
    def _null(self) -> str:
        sampled, seed = self.analysis.relabellings, self.analysis.seed
        return relabelled(self.design, exact=is_exact(self.design), sampled=sampled, seed=seed)

    @staticmethod
    def _named(tests: pd.DataFrame) -> list[str]:
        lowered = map(_in_lower_case, tests["measure"])
        return [
            f"{title} in {region}" if region else title for title, region in zip(lowered, tests["region"], strict=True)
        ]


def _in_lower_case(measure: str) -> str:
    title = MEASURES[measure].title
    return title if title[1].isupper() else title[0].lower() + title[1:]


def measures_verdict(tests: pd.DataFrame, design: Design, names: Sequence[str], null: str) -> Verdict:
    """Whether any of the tests holds after the correction. Its p is the least q, and its effect that test's."""
    question, groups, tested = "Do the groups differ?", in_prose(design.names), int(tests["q"].notna().sum())
    if design.too_small() or not tested:
        reason = f"{design.described} are too few for a test"
        return Verdict(question, None, None, null, None, f"Whether {groups} differ cannot be judged: {reason}.")
    best = tests.assign(size=-tests["effect"].abs()).sort_values(["q", "size"]).iloc[0]
    found = [name for name, q in zip(names, tests["q"], strict=True) if q <= LEVEL]
    over = f"over {counted(tested, 'test')}"
    needed = design.tests_needed(tested)
    apart = [name for name, p in zip(names, tests["p"], strict=True) if p <= design.smallest_p * 1.001]
    limit = f"With {design.described}, q reaches {LEVEL} only if {needed} or more tests differ at once."
    answer: bool | None = bool(found)
    if found:
        sentence = f"The groups {groups} differ in {in_prose(found)}: q ≤ {LEVEL} {over}, against {null}."
    elif apart and needed > 1:  # no data could have made these any clearer
        answer, least = None, f"p = {design.smallest_p:.2g}, the least that there can be, in {in_prose(apart)}"
        sentence = f"Whether {groups} differ cannot be judged {over}: {least}, but q = {best['q']:.2g}. {limit}"
    else:
        sentence = f"No difference between {groups} holds {over}: the least q is {best['q']:.2g}, against {null}."
        sentence += f" {limit}" * (needed > 1)
    return Verdict(question, answer, float(best["effect"]), null, float(best["q"]), sentence)

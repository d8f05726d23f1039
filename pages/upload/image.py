"""The review of an image: the skeleton over its projections, a grey image's histogram, and the controls of both."""

import plotly.graph_objects as go
from dash import html

from pages.kit.charts import chart
from pages.kit.controls import Choice, Toggle, Whole
from pages.kit.page import Children
from pages.kit.parts import card, note, row, sets
from pages.kit.visit import Visit
from pages.upload.choices import AUTOMATIC, FIELDS, PRUNING, THRESHOLD, VOXEL, option_menu
from walkscope.figures.theme import MUTED
from walkscope.images.preview import COLOURS, Histogram, ImagePreview
from walkscope.readers.images.masks import BETTER_TOOLS
from walkscope.readers.preview import Preview
from walkscope.readers.units import UNITS

INVERT = Choice("invert", "The vessels are", {AUTOMATIC: "Ask", "false": "Bright", "true": "Dark"}, look="segments")
MOST_OFFERS = 8


def image_remedies(seen: Preview) -> dict[str, dict[str, object]]:
    """The label of each answer to an image's question, with the state that it sets."""
    option, image = seen.problem_option, seen.image or ImagePreview()
    if option == THRESHOLD.key and image.histogram:
        return {f"Use {image.histogram.suggested:g}": {option: image.histogram.suggested}}
    if option == "invert":
        return {"Invert it": {option: "true"}, "Keep it as it is": {option: "false"}}
    if option == "voxel_z" and not image.voxel:
        return {"They are cubes: measure in voxels": {"unit": "px"} | dict.fromkeys(size.key for size in VOXEL)}
    numbers = range(1, min(image.choices.get(option, 0), MOST_OFFERS) + 1)
    answers: dict[str, dict[str, object]] = {f"{FIELDS[option].title} {each}": {option: each} for each in numbers}
    return answers | ({"They are slices": {"as_slices": "true"}} if answers and image.may_be_slices else {})


def image_cards(visit: Visit, image: ImagePreview, which: Children) -> Children:
    """`which` chooses among the images of a cohort."""
    pictures = _pictures(image, which) if image.projections else None
    return [image.histogram and _histogram(visit, image.histogram), pictures]


def _pictures(image: ImagePreview, which: Children) -> Children:
    views = [
        html.Figure([html.Figcaption(each.title), html.Img(src=each.png, alt=each.title)]) for each in image.projections
    ]
    pictures = html.Div(views, className="upload-projections")
    if not image.is_traced:
        return card("The image", which, pictures)
    key = [html.Span([html.I(style={"background": colour}), kind]) for kind, colour in COLOURS.items()]
    hint = "Each vessel of the mask (grey) should have one line along its middle, and junctions only where it branches."
    return card("The skeleton over the mask", which, note(hint), html.Div(key, className="upload-key"), pictures)


def _histogram(visit: Visit, histogram: Histogram) -> Children:
    bars = go.Bar(x=histogram.values, y=histogram.counts, customdata=histogram.values, name="", marker_line_width=0)
    figure = go.Figure(bars).update_layout(
        bargap=0, xaxis_title="Grey value", yaxis={"title": "Voxels", "type": "log", "dtick": 1}, hovermode="x"
    )
    chosen = THRESHOLD(visit)
    level, word = (histogram.suggested, "suggested") if chosen is None else (chosen, "threshold")
    figure.add_vline(level, line={"color": MUTED, "dash": "dash"}, annotation_text=f"{word} {level:g}")
    explanation = f"Click a bar to make it the threshold. For measurements, segment the image with {BETTER_TOOLS}."
    return chart(visit, "Grey values", figure, explanation=explanation, select=THRESHOLD.key, height=220)


def image_controls(visit: Visit, seen: Preview) -> Children:
    """They stay on screen while the image is read again, when `seen` knows nothing yet."""
    image = seen.image or ImagePreview()
    asked = {seen.problem_option, *(advice.option for advice in (seen.report.advice if seen.report else []))}
    controls = []
    if len(seen.members) > 1 and (seen.problem_option == "member" or visit.get("member")):
        controls.append(option_menu(visit, seen, "member", seen.members))
    for option in ("series", "channel", "time_point"):
        if option in image.choices or visit.get(option):
            number = Whole(option, str(FIELDS[option].title), None, minimum=1, placeholder="choose one")
            controls.append(number.control(visit, error=option in asked))
    if visit.get("as_slices") or (image.may_be_slices and not image.choices):
        controls.append(Toggle("as_slices", str(FIELDS["as_slices"].title), default=True).control(visit))
    if image.histogram or visit.get(THRESHOLD.key):
        controls.append(THRESHOLD.control(visit, error=THRESHOLD.key in asked))

    sizes = [
        control.control(visit, error="voxel_z" in asked and axis not in image.voxel, placeholder=_own(image, axis))
        for axis, control in zip("xyz", VOXEL, strict=True)
    ]
    reset = sets("Use the file's sizes", "text-button", unit=None, **dict.fromkeys(control.key for control in VOXEL))
    is_changed = image.voxel and any(visit.get(control.key) for control in VOXEL)
    return [
        card(
            "Image",
            *controls,
            row(*sizes, fill=True),
            option_menu(visit, seen, "unit", UNITS),
            INVERT.control(visit),
            tools=reset if is_changed else None,
        ),
        card("Pruning", *(control.control(visit) for control in PRUNING)),
    ]


def _own(image: ImagePreview, axis: str) -> str:
    return f"{image.voxel[axis]:.4g}" if axis in image.voxel else ""

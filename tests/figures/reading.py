"""What an exported SVG holds, read with an XML parser alone."""

import re
from xml.etree import ElementTree

import numpy as np
from scipy.spatial.distance import cdist

SVG = "{http://www.w3.org/2000/svg}"


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def parts(svg, name):
    """The points and the style of each path in the groups whose id begins with this name."""
    groups = [each for each in ElementTree.fromstring(svg).iter(f"{SVG}g") if each.get("id", "").startswith(name)]
    for group in groups:
        shapes = {path.get("id"): path for path in group.iter(f"{SVG}path")}
        uses = list(group.iter(f"{SVG}use"))
        for mark in uses or group.iter(f"{SVG}path"):
            shape = shapes[mark.get("{http://www.w3.org/1999/xlink}href")[1:]] if uses else mark
            points = np.array(re.findall(r"-?[\d.]+", shape.get("d")), dtype=float).reshape(-1, 2)
            style = dict(re.findall(r"([\w-]+): ([^;]+)", mark.get("style", "")))
            yield points + [float(mark.get(axis, 0)) for axis in "xy"], style


def printed_nodes(svg):
    """Centres, colours from 0 to 255, and radii."""
    found = list(parts(svg, "nodes"))
    centres = np.array([(points.min(axis=0) + points.max(axis=0)) / 2 for points, _ in found])
    colours = np.array([list(bytes.fromhex(style["fill"][1:])) for _, style in found])
    return centres, colours, np.array([np.ptp(points[:, 0]) / 2 for points, _ in found])


def _normalised(points):
    centred = points - points.mean(axis=0)
    return centred / np.sqrt((centred**2).sum(axis=1).mean())


def matched(printed, shown):
    """For each shown point, the printed one in its place, allowing for a shift and a scale but for no turn."""
    return cdist(_normalised(shown), _normalised(printed)).argmin(axis=1)


def misfit(printed, shown):
    return cdist(_normalised(shown), _normalised(printed)).min(axis=1).max()

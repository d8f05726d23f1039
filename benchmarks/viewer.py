"""Recolouring hvor in the viewer and in Plotly's Scatter3d, in one headless Chromium with software GL.

Both draw the nodes alone, at one size, from new values that are already in the browser. A recolour has ended when a
pixel of the new picture can be read back. Without a graphics card the viewer first draws the nodes that show, at the
screen's resolution, and that is what playback sees; at rest it draws every node, twice as finely. Both are timed.
"""

import json
from pathlib import Path

import numpy as np
from playwright.sync_api import Route, sync_playwright
from plotly.offline import get_plotlyjs

from benchmarks.harness import Measurement, speed_up
from pages.viewer.packets import encode_scene, geometry_packet
from tests.harness import launch_browser
from walkscope.figures.scene import Scene, Values
from walkscope.generators.voronoi import hvor

ASSETS = Path(__file__).resolve().parents[1] / "assets"
PAGE = """<link rel=stylesheet href=/shell.css><link rel=stylesheet href=/viewer.css><script src=/plotly.js></script>
<div id=mount style="width: 900px; height: 640px"></div>"""

MEASURE = """async (payload) => {
    window.walkscope = {
        state: { get() {}, set() {}, subscribe: () => () => {} },
        selection: { nodes: () => [], subscribe: () => () => {} },
    };
    const { viewerOf } = await import("/viewer/index.js");
    const mount = document.getElementById("mount");
    const viewer = viewerOf(mount);
    await viewer.show(JSON.parse(payload));
    const { nodes, positions } = viewer.geometry;
    const nextFrame = () => new Promise(requestAnimationFrame);

    async function fastest(repeats, gl, recolour) {
        const times = [];
        for (let i = 0; i <= repeats; i++) {
            const values = new Float32Array(nodes).map((_, node) => 0.5 + Math.sin(3 * positions[3 * node] + i) / 2);
            await nextFrame();
            gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
            const start = performance.now();
            await recolour(values);
            await nextFrame();
            gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
            times.push((performance.now() - start) / 1000);
        }
        return Math.min(...times.slice(1));
    }

    const ours = await fastest(5, viewer.layers.gl, (values) => viewer.recolour({ ...viewer.colouring, values }, []));
    const refined = await fastest(2, viewer.layers.gl, (values) => {
        viewer.layers.draw(viewer.picture({ colouring: { ...viewer.colouring, values } }), 2, false);
    });
    const other = mount.cloneNode();
    mount.replaceWith(other);
    const [x, y, z] = [0, 1, 2].map((axis) => positions.filter((_, at) => at % 3 === axis));
    const marker = { size: 2, color: x, cmin: 0, cmax: 1, colorscale: "Viridis", showscale: true };
    const axis = () => ({ range: [-1, 1], visible: false });
    const scene = { xaxis: axis(), yaxis: axis(), zaxis: axis() };
    await Plotly.newPlot(other, [{ type: "scatter3d", mode: "markers", x, y, z, marker }], { scene });
    const gl = other.querySelector("canvas").getContext("webgl");
    return [ours, refined, await fastest(1, gl, (values) => Plotly.restyle(other, { "marker.color": [values] }))];
}"""


def run() -> list[Measurement]:
    network = hvor()
    assert network.positions is not None
    made = {"": PAGE, "plotly.js": get_plotlyjs(), "geometry": geometry_packet(network, network.positions)}
    made["columns"] = json.dumps({"nodes": [], "edges": []})
    scene = Scene(Values(np.linspace(0, 1, network.n_nodes), "Value"), show_edges=False)
    payload = encode_scene(scene) | {"urls": {"geometry": "/geometry", "columns": "/columns"}, "selectKey": "node"}

    def answer(route: Route) -> None:
        name = route.request.url.removeprefix("http://localhost/")
        if name in made:
            route.fulfill(body=made[name], content_type="text/html; charset=utf-8" if not name else None)
        else:
            route.fulfill(path=ASSETS / name)

    with sync_playwright() as playwright:
        page = launch_browser(playwright).new_page()
        page.route("**/*", answer)
        page.goto("http://localhost/")
        ours, refined, theirs = page.evaluate(MEASURE, json.dumps(payload))
    at_rest = f"{theirs / refined:,.1f}× faster ({refined:.3g} s against {theirs:.3g} s)"
    return [
        speed_up("Recolour hvor, until drawn as in playback", ours, "Plotly's Scatter3d", theirs, at_least=50),
        Measurement("Recolour hvor, until drawn in full at rest", at_rest, "recorded", None),
    ]

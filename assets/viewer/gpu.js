// The little of WebGL2 that the layers need: programs with named uniforms, and arrays held as textures.

import { ROW } from "./shaders.js";

export class Program {
  constructor(gl, { vertex, fragment }) {
    this.gl = gl;
    this.program = gl.createProgram();
    const shaders = [
      [gl.VERTEX_SHADER, vertex],
      [gl.FRAGMENT_SHADER, fragment],
    ].map(([type, source]) => {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
      return shader;
    });
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS) && !gl.isContextLost()) {
      throw new Error(
        [gl.getProgramInfoLog(this.program), ...shaders.map((shader) => gl.getShaderInfoLog(shader))].join("\n"),
      );
    }
    this.uniforms = Array.from({ length: gl.getProgramParameter(this.program, gl.ACTIVE_UNIFORMS) }, (_, i) => {
      const { name, type } = gl.getActiveUniform(this.program, i);
      return { name, type, location: gl.getUniformLocation(this.program, name) };
    });
  }

  use(values) {
    const { gl } = this;
    gl.useProgram(this.program);
    let unit = 0;
    for (const { name, type, location } of this.uniforms) {
      const value = values[name];
      if (value instanceof Table) {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, value.texture);
        gl.uniform1i(location, unit++);
      } else if (type === gl.FLOAT_MAT3) gl.uniformMatrix3fv(location, false, value);
      else if (type === gl.INT) gl.uniform1i(location, value);
      else if (type === gl.FLOAT) gl.uniform1f(location, value);
      else gl[`uniform${value.length}fv`](location, value);
    }
  }
}

const FORMATS = {
  positions: ["RGB32F", "RGB", "FLOAT", 3],
  palette: ["RGBA32F", "RGBA", "FLOAT", 4],
  owners: ["RG32F", "RG", "FLOAT", 2],
  nodes: ["R32UI", "RED_INTEGER", "UNSIGNED_INT", 1],
  codes: ["R8UI", "RED_INTEGER", "UNSIGNED_BYTE", 1],
  pairs: ["RG32UI", "RG_INTEGER", "UNSIGNED_INT", 2],
};

/** An array of `count` entries that shaders can index, wrapped into rows. */
export class Table {
  constructor(gl, kind, count) {
    Object.assign(this, { gl, kind, count, texture: gl.createTexture() });
    gl.bindTexture(gl.TEXTURE_2D, this.texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl[FORMATS[kind][0]], Math.min(ROW, count) || 1, Math.ceil(count / ROW) || 1);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  }

  fill(array) {
    const { gl } = this;
    const [, format, type, parts] = FORMATS[this.kind];
    const [rows, rest] = [Math.floor(this.count / ROW), this.count % ROW];
    gl.bindTexture(gl.TEXTURE_2D, this.texture);
    if (rows) gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, ROW, rows, gl[format], gl[type], array, 0);
    if (rest) gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, rows, rest, 1, gl[format], gl[type], array, rows * ROW * parts);
    return this;
  }

  free() {
    this.gl.deleteTexture(this.texture);
  }
}

/** Node numbers to draw by. */
export class Indices {
  constructor(gl, nodes) {
    Object.assign(this, { gl, count: nodes.length, buffer: gl.createBuffer() });
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.buffer);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, nodes, gl.STATIC_DRAW);
  }

  draw(mode) {
    this.gl.bindBuffer(this.gl.ELEMENT_ARRAY_BUFFER, this.buffer);
    this.gl.drawElements(mode, this.count, this.gl.UNSIGNED_INT, 0);
  }

  free() {
    this.gl.deleteBuffer(this.buffer);
  }
}

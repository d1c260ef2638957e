// Draws a model in plain grey, and the faces of its shapes as tinted glass.

const DEPTH_BIAS = 0.004; // As a share of the model's size. It stops a face from hiding a shape that lies on it.
const DEPTH_STEP = 4; // In pixels. A larger jump in depth gets a dark line, which keeps parallel faces apart.
const TINT_OVER_MESH = 0.28;
const TINT_OVER_BACKGROUND = 0.5;
const TINT_OF_CUT = 0.8;

class SurfacePainter {
  meshBuffer = null;
  shapeBuffer = null;
  #viewport = null; // This and `#shapes` are those of the last picture, which the buffers still hold.
  #shapes = [];
  #image = null;
  #canvas = element("canvas", {});

  // `mesh` may be null. Everything that is nearer than the depth `cut` is left out.
  draw(context, viewport, mesh, shapes, cut) {
    [this.#viewport, this.#shapes] = [viewport, shapes];
    this.#resize(viewport);
    this.meshBuffer.clear(cut);
    this.shapeBuffer.clear(cut);
    if (mesh) this.meshBuffer.drawTriangles(project(mesh, viewport), 0, false);
    for (const [id, { triangles, isSolid }] of shapes.entries()) {
      this.shapeBuffer.drawTriangles(project(triangles, viewport), id, isSolid);
    }
    this.#blend(shapes, DEPTH_BIAS * viewport.scale, mesh ? TINT_OVER_BACKGROUND : TINT_OF_CUT);
    this.#canvas.getContext("2d").putImageData(this.#image, 0, 0);
    context.drawImage(this.#canvas, 0, 0);
  }

  // Returns the nearest shape at a point on the canvas, even if the model hides it, or else null.
  shapeAt(x, y) {
    const buffer = this.shapeBuffer;
    const pixel = buffer && Math.floor(y) * buffer.width + Math.floor(x);
    return buffer?.shades[pixel] ? this.#shapes[buffer.ids[pixel]] : null;
  }

  // Finds the drawn point that is nearest on screen to a point of the scene. Returns it in the model's space, or null.
  surfacePointNear([sceneX, sceneY]) {
    if (!this.#viewport) return null;
    const { axes: [right, down, near], scale, left, top, width } = this.#viewport;
    const buffer = this.meshBuffer.shades.some(Boolean) ? this.meshBuffer : this.shapeBuffer;
    let [nearest, nearestDistance] = [null, Infinity];
    for (let pixel = 0; pixel < buffer.shades.length; pixel++) {
      if (!buffer.shades[pixel]) continue;
      const x = ((pixel % width) + 0.5 - left) / scale, y = (Math.floor(pixel / width) + 0.5 - top) / scale;
      const distance = (x - sceneX) ** 2 + (y - sceneY) ** 2;
      if (distance < nearestDistance) [nearest, nearestDistance] = [[x, y, buffer.depths[pixel] / scale], distance];
    }
    return nearest && right.map((_, at) => nearest[0] * right[at] + nearest[1] * down[at] + nearest[2] * near[at]);
  }

  #resize({ width, height }) {
    if (this.#image?.width === width && this.#image.height === height) return;
    Object.assign(this.#canvas, { width, height });
    this.#image = new ImageData(width, height);
    this.meshBuffer = new DepthBuffer(width, height);
    this.shapeBuffer = new DepthBuffer(width, height);
  }

  #blend(shapes, bias, tintOverBackground) {
    const [mesh, glass, { data }] = [this.meshBuffer, this.shapeBuffer, this.#image];
    data.fill(0);
    for (let pixel = 0; pixel < mesh.depths.length; pixel++) {
      const hasMesh = mesh.shades[pixel] > 0;
      const isCut = glass.windings[pixel] !== 0;
      const hasGlass = glass.shades[pixel] > 0 && glass.depths[pixel] + bias >= mesh.depths[pixel];
      if (!hasMesh && !hasGlass && !isCut) continue;

      const tint = isCut ? TINT_OF_CUT : !hasGlass ? 0 : hasMesh ? TINT_OVER_MESH : tintOverBackground;
      const color = tint ? shapes[isCut ? glass.cutIds[pixel] : glass.ids[pixel]].color : CLAY;
      const glassWeight = (hasMesh ? tint : 1) * (isCut ? 1 : glass.shades[pixel] / 255);
      const meshWeight = hasMesh ? ((1 - tint) * mesh.shades[pixel] * (isBehindStep(mesh, pixel) ? 0.6 : 1)) / 255 : 0;
      for (let channel = 0; channel < 3; channel++) {
        data[4 * pixel + channel] = CLAY[channel] * meshWeight + color[channel] * glassWeight;
      }
      data[4 * pixel + 3] = hasMesh ? 255 : 255 * tint;
    }
  }
}

// Tells whether the pixel lies just behind the edge of a nearer surface.
function isBehindStep({ depths, width }, pixel) {
  if (pixel < width || pixel >= depths.length - width) return false;
  const limit = 2 * depths[pixel] + DEPTH_STEP;
  return depths[pixel - 1] + depths[pixel + 1] > limit || depths[pixel - width] + depths[pixel + width] > limit;
}

// Draws a model in plain grey, and the faces of its shapes as tinted glass.

const DEPTH_BIAS = 0.004; // As a share of the model's size. It stops a face from hiding a shape that lies on it.
const DEPTH_STEP = 4; // In pixels. A larger jump in depth gets a dark line, which keeps parallel faces apart.
const TINT_OVER_MESH = 0.28;
const TINT_OVER_BACKGROUND = 0.5;
const TINT_OF_CUT = 0.8;

class SurfacePainter {
  meshBuffer = null;
  shapeBuffer = null;
  #image = null;
  #canvas = element("canvas", {});

  // `mesh` may be null. Everything that is nearer than the depth `cut` is left out.
  draw(context, viewport, mesh, shapes, cut) {
    this.#resize(viewport);
    this.meshBuffer.clear(cut);
    this.shapeBuffer.clear(cut);
    if (mesh) this.meshBuffer.drawTriangles(project(mesh, viewport), 0, false);
    shapes.forEach((shape, id) => this.shapeBuffer.drawTriangles(project(shape.triangles, viewport), id, shape.isSolid));
    this.#blend(shapes, DEPTH_BIAS * viewport.scale, mesh ? TINT_OVER_BACKGROUND : TINT_OF_CUT);
    this.#canvas.getContext("2d").putImageData(this.#image, 0, 0);
    context.drawImage(this.#canvas, 0, 0);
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

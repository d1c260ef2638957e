// Draws a model as clay, and its shapes' faces as tinted glass. An opening that a shape shuts is tinted.

const SHAPE_COLORS = [...PIECES, WHOLE];
const DEPTH_SLACK = 0.004; // of the model's size, so that what lies on a face is not hidden by it
const STEP_IN_DEPTH = 4; // px; a greater one gets a dark edge, or parallel faces would run together
const TINT_OVER_CLAY = 0.28;
const TINT_OVER_AIR = 0.5;
const TINT_OF_CUT = 0.8;

class SurfacePainter {
  clay = null; // the model's DepthBuffer
  #glass = null;
  #image = null;
  #canvas = element("canvas", {});

  // `mesh` may be null. `cut` is the depth in front of which all is left out.
  draw(context, lens, axes, mesh, layers, cut) {
    this.#resize(lens.width, lens.height);
    this.clay.clear(cut);
    this.#glass.clear(cut);
    if (mesh) this.clay.drawTriangles(project(mesh, axes, lens), null, false);
    for (const { points, colors, areSolids } of layers.flatMap((layer) => layer.faces)) {
      this.#glass.drawTriangles(project(points, axes, lens), colors, areSolids);
    }
    this.#blend(DEPTH_SLACK * lens.scale, mesh ? TINT_OVER_AIR : TINT_OF_CUT);
    this.#canvas.getContext("2d").putImageData(this.#image, 0, 0);
    context.drawImage(this.#canvas, 0, 0);
  }

  #resize(width, height) {
    if (this.#image?.width === width && this.#image.height === height) return;
    Object.assign(this.#canvas, { width, height });
    this.#image = new ImageData(width, height);
    this.clay = new DepthBuffer(width, height);
    this.#glass = new DepthBuffer(width, height);
  }

  #blend(slack, tintOverAir) {
    const [clay, glass, { data }] = [this.clay, this.#glass, this.#image];
    data.fill(0);
    for (let pixel = 0; pixel < clay.depths.length; pixel++) {
      const hasClay = clay.shades[pixel] > 0;
      const isCut = glass.windings[pixel] !== 0;
      const hasGlass = glass.shades[pixel] > 0 && glass.depths[pixel] + slack >= clay.depths[pixel];
      if (!hasClay && !hasGlass && !isCut) continue;

      const tint = isCut ? TINT_OF_CUT : !hasGlass ? 0 : hasClay ? TINT_OVER_CLAY : tintOverAir;
      const color = SHAPE_COLORS[isCut ? glass.cutColors[pixel] : glass.colors[pixel]];
      const glassPart = (hasClay ? tint : 1) * (isCut ? 1 : glass.shades[pixel] / 255);
      const clayPart = hasClay ? ((1 - tint) * clay.shades[pixel] * (isStep(clay, pixel) ? 0.6 : 1)) / 255 : 0;
      for (let channel = 0; channel < 3; channel++) {
        data[4 * pixel + channel] = CLAY[channel] * clayPart + color[channel] * glassPart;
      }
      data[4 * pixel + 3] = hasClay ? 255 : 255 * tint;
    }
  }
}

// Whether the pixel lies just behind the edge of a nearer surface.
function isStep({ depths, width }, pixel) {
  if (pixel < width || pixel >= depths.length - width) return false;
  const limit = 2 * depths[pixel] + STEP_IN_DEPTH;
  return depths[pixel - 1] + depths[pixel + 1] > limit || depths[pixel - width] + depths[pixel + width] > limit;
}

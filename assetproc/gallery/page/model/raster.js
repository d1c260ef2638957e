// A depth-buffer rasteriser. It is in software, so that it works where WebGL is off, as on many remote desktops.

const LIGHT = [0.36, -0.66, 0.66]; // from over the reader's right shoulder

// For each pixel, the nearest surface behind the cut.
class DepthBuffer {
  constructor(width, height) {
    Object.assign(this, { width, height });
    this.depths = new Float32Array(width * height);
    this.shades = new Uint8Array(width * height); // 0 is no surface
    this.colors = new Uint8Array(width * height);
    // The solids' faces that were cut away, those of one winding less the others: not 0 where the cut is in a solid.
    this.windings = new Int16Array(width * height);
    this.cutColors = new Uint8Array(width * height);
  }

  // What is nearer than the depth `cut` will be left out.
  clear(cut) {
    this.cut = cut;
    this.depths.fill(-Infinity);
    this.shades.fill(0);
    this.windings.fill(0);
  }

  // `points` are projected, nine numbers to a triangle.
  drawTriangles(points, colors, areSolids) {
    for (let at = 0; at < points.length; at += 9) this.#drawTriangle(points, at, colors?.[at / 9] ?? 0, areSolids);
  }

  // On the pixels whose centres it covers, a row at a time.
  #drawTriangle(points, at, color, isSolid) {
    const { width, height, depths, shades, colors, windings, cutColors, cut } = this;
    const x = points[at], y = points[at + 1], z = points[at + 2];
    const ux = points[at + 3] - x, uy = points[at + 4] - y, uz = points[at + 5] - z;
    const vx = points[at + 6] - x, vy = points[at + 7] - y, vz = points[at + 8] - z;
    const nx = uy * vz - uz * vy, ny = uz * vx - ux * vz, nz = ux * vy - uy * vx;
    if (nz === 0) return;
    const shade = shadeOf(nx, ny, nz);
    const winding = isSolid ? Math.sign(nz) : 0;
    const slopeX = -nx / nz, slopeY = -ny / nz;

    let top = at, middle = at + 3, bottom = at + 6;
    if (points[top + 1] > points[middle + 1]) [top, middle] = [middle, top];
    if (points[middle + 1] > points[bottom + 1]) [middle, bottom] = [bottom, middle];
    if (points[top + 1] > points[middle + 1]) [top, middle] = [middle, top];

    const endRow = firstPixel(points[bottom + 1], height);
    for (let row = firstPixel(points[top + 1], height); row < endRow; row++) {
      const level = row + 0.5;
      const one = crossing(points, top, bottom, level);
      const isUpper = level < points[middle + 1];
      const other = isUpper ? crossing(points, top, middle, level) : crossing(points, middle, bottom, level);
      const start = firstPixel(Math.min(one, other), width);
      const end = row * width + firstPixel(Math.max(one, other), width);
      let depth = z + (start + 0.5 - x) * slopeX + (level - y) * slopeY;
      for (let pixel = row * width + start; pixel < end; pixel++, depth += slopeX) {
        if (depth > cut) {
          windings[pixel] += winding;
          if (winding) cutColors[pixel] = color;
        } else if (depth > depths[pixel]) {
          depths[pixel] = depth;
          shades[pixel] = shade;
          colors[pixel] = color;
        }
      }
    }
  }
}

// The first whose centre is at or past that place.
const firstPixel = (place, count) => clamp(Math.ceil(place - 0.5), 0, count) | 0;

// The x at which the edge between the points at those two offsets passes the level.
function crossing(points, upper, lower, level) {
  const share = (level - points[upper + 1]) / (points[lower + 1] - points[upper + 1]);
  return points[upper] + (points[lower] - points[upper]) * share;
}

// From a face's normal. Both sides are lit alike, since files disagree on winding.
function shadeOf(x, y, z) {
  const length = Math.sign(z) * Math.sqrt(x * x + y * y + z * z);
  const lit = Math.max(0, (x * LIGHT[0] + y * LIGHT[1] + z * LIGHT[2]) / length);
  return Math.min(255, 255 * (0.42 + 0.46 * lit + (0.14 * z) / length)) | 0;
}

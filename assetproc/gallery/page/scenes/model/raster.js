// A depth-buffer rasteriser. It does not use WebGL, because many remote desktops have that switched off.

const LIGHT = [0.36, -0.66, 0.66]; // The light comes from over the viewer's right shoulder.

// Stores the nearest surface at each pixel, leaving out what the "Cut away" slider removes.
class DepthBuffer {
  constructor(width, height) {
    Object.assign(this, { width, height });
    this.depths = new Float32Array(width * height);
    this.shades = new Uint8Array(width * height); // A shade of 0 means that the pixel has no surface.
    this.ids = new Uint16Array(width * height);
    // Each removed face of a solid adds 1 or -1 here, by its winding. The sum is nonzero where the cut is in a solid.
    this.windings = new Int16Array(width * height);
    this.cutIds = new Uint16Array(width * height);
  }

  // Starts a new picture, which leaves out everything that is nearer than the depth `cut`.
  clear(cut) {
    this.cut = cut;
    this.depths.fill(-Infinity);
    this.shades.fill(0);
    this.windings.fill(0);
  }

  // `points` are already projected, with nine numbers for each triangle. `id` is stored at the pixels that they cover.
  drawTriangles(points, id, isSolid) {
    for (let at = 0; at < points.length; at += 9) this.#drawTriangle(points, at, id, isSolid);
  }

  // Fills the pixels whose centres the triangle covers, one row at a time.
  #drawTriangle(points, at, id, isSolid) {
    const { width, height, depths, shades, ids, windings, cutIds, cut } = this;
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
          if (winding) cutIds[pixel] = id;
        } else if (depth > depths[pixel]) {
          depths[pixel] = depth;
          shades[pixel] = shade;
          ids[pixel] = id;
        }
      }
    }
  }
}

// Returns the first row or column whose centre is at or past the position.
const firstPixel = (position, count) => clamp(Math.ceil(position - 0.5), 0, count) | 0;

// Returns the x at which an edge crosses y = level. `upper` and `lower` are the offsets of its ends in `points`.
function crossing(points, upper, lower, level) {
  const share = (level - points[upper + 1]) / (points[lower + 1] - points[upper + 1]);
  return points[upper] + (points[lower] - points[upper]) * share;
}

// Returns a face's brightness from its normal. Both sides are lit alike, because files disagree on winding.
function shadeOf(x, y, z) {
  const length = Math.sign(z) * Math.sqrt(x * x + y * y + z * z);
  const lit = Math.max(0, (x * LIGHT[0] + y * LIGHT[1] + z * LIGHT[2]) / length);
  return Math.min(255, 255 * (0.42 + 0.46 * lit + (0.14 * z) / length)) | 0;
}

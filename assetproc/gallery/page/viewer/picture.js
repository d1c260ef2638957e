// The card's own picture as a scene, for an asset with nothing else to show.

class PictureScene {
  controls = [];
  mostZoom = 16;
  #image;

  constructor(image, notes) {
    this.#image = image;
    this.notes = notes;
    this.bounds = { left: 0, top: 0, width: image?.width ?? 1, height: image?.height ?? 1 };
  }

  draw(context, { scale, left, top }) {
    if (this.#image) context.drawImage(this.#image, left, top, this.#image.width * scale, this.#image.height * scale);
  }
}

// Reads one asset's data when it is opened. A page on disk may not read a file, but it may run a script.

// Each asset's script calls this.
function assetprocLoaded(data) {
  document.currentScript.assetData = data;
}

// Gives undefined if the script is missing or damaged.
function loadData(src) {
  return new Promise((resolve) => {
    const script = element("script", { src });
    script.onload = script.onerror = () => {
      script.remove();
      resolve(script.assetData);
    };
    document.head.append(script);
  });
}

// Gives null if the image is missing or damaged.
function loadImage(src) {
  return new Promise((resolve) => {
    const image = element("img", { src, onload: () => resolve(image), onerror: () => resolve(null) });
  });
}

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

const floatsOf = (base64) => new Float32Array(bytesOf(base64).buffer);

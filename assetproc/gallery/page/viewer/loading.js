// Loads an asset's data when its viewer opens. A page on disk may not read a file, but it may run a script.

// Each asset's script calls this function.
function assetprocLoaded(data) {
  document.currentScript.assetData = data;
}

// Resolves to undefined if the script is missing or damaged.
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

function decodeBytes(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

const decodeFloats = (base64) => new Float32Array(decodeBytes(base64).buffer);
const decodeImage = (base64) => createImageBitmap(new Blob([decodeBytes(base64)]));

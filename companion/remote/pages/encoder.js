// A worker that makes JPEGs. On the page's own thread, Android waits up to four seconds for idle time to start each.

onmessage = async ({ data: { bitmap, quality } }) => {
  try {
    const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
    canvas.getContext("bitmaprenderer").transferFromImageBitmap(bitmap);
    postMessage(await canvas.convertToBlob({ type: "image/jpeg", quality }));
  } catch {
    postMessage(null);
  }
};

// A canvas as a JPEG, one at a time: from the worker where there can be one.

const QUALITY = 0.85;

let worker = null;

export async function jpegOf(canvas) {
  const jpeg = window.OffscreenCanvas && (await fromWorker(await createImageBitmap(canvas)));
  return jpeg ?? new Promise((done) => canvas.toBlob(done, "image/jpeg", QUALITY));
}

function fromWorker(bitmap) {
  return new Promise((done) => {
    worker ??= new Worker("/encoder.js");
    worker.onmessage = ({ data }) => done(data);
    worker.onerror = () => done((worker = null)); // Its script did not come. The next picture asks again.
    worker.postMessage({ bitmap, quality: QUALITY }, [bitmap]);
  });
}

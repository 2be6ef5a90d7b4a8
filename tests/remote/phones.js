// Phones' cameras, as Chromium's and WebKit's source and their users' reports say that they behave.
// `phone.open` is the camera in use. `phone.sensor` is what its sensor is doing, which a page cannot read.

function fakePhone({ cameras, ideal, oneAtATime, isAndroid }) {
  const visit = Math.random(); // Ids rotate.
  const phone = (window.phone = { open: null, sensor: null, light: "#808080" });
  let allowed = false;
  const idOf = (camera) => `${visit} ${cameras.indexOf(camera)}`;
  const fail = (name) => Promise.reject(new DOMException("", name));

  navigator.mediaDevices.enumerateDevices = async () =>
    cameras.map((camera) => ({
      kind: "videoinput",
      deviceId: allowed ? idOf(camera) : "",
      label: allowed ? camera.label : "",
      getCapabilities: () => (allowed ? { facingMode: [camera.front ? "user" : "environment"] } : {}),
    }));

  navigator.mediaDevices.getUserMedia = async ({ video: { deviceId } }) => {
    const camera = deviceId ? cameras.find((each) => idOf(each) === deviceId.exact) : cameras[ideal];
    if (!camera) return fail("OverconstrainedError");
    if (camera.blind || (oneAtATime && phone.track?.readyState === "live")) return fail("NotReadableError");
    allowed = true;
    const canvas = Object.assign(document.createElement("canvas"), { width: 128, height: 72 });
    const pen = canvas.getContext("2d");
    setInterval(() => Object.assign(pen, { fillStyle: phone.light }).fillRect(0, 0, 128, 72), 50);
    const stream = canvas.captureStream();
    const sensor = { focus: "auto", exposure: "auto", whiteBalance: "auto", zoom: 1 };
    Object.assign(phone, { open: camera.label, sensor, track: stream.getVideoTracks()[0] });
    const modes = ["manual", "continuous"];
    const controls = isAndroid && { focusMode: modes, exposureMode: modes, whiteBalanceMode: modes };
    phone.track.getCapabilities = () => ({ ...controls, zoom: { min: camera.zoom ?? 1, max: 8 } });
    // These come from the request's template, and not from the sensor.
    phone.track.getSettings = () => ({ focusDistance: 0, exposureTime: 333, iso: 100, colorTemperature: 5000 });
    phone.track.applyConstraints = async ({ advanced }) => {
      const wanted = Object.assign({}, ...advanced);
      if (wanted.focusMode === "manual") sensor.focus = "infinity";
      if (wanted.exposureMode === "manual") sensor.exposure = "the template's";
      if (wanted.whiteBalanceMode) sensor.whiteBalance = wanted.whiteBalanceMode === "manual" ? "locked" : "auto";
      if (wanted.colorTemperature > 0) sensor.whiteBalance = "a preset";
      sensor.zoom = wanted.zoom ?? 1;
    };
    return stream;
  };

  if (isAndroid) HTMLCanvasElement.prototype.toBlob = () => {}; // It waits for idle time, and none comes.
  else delete window.OffscreenCanvas; // As before iOS 16.4.
}

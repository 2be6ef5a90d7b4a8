// The phone as camera: post one JPEG at a time, and show what the computer answers.

import { $, LOST, NOT_PAIRED, RETRY_MS, isNew, noteJoined, parse, randomName } from "/common.js";
import { remember, request, sleep, stayAwake } from "/common.js";
import { Lens } from "/lens.js";
import { MotionSensor } from "/motion.js";

const LOOK_MS = 100; // The referee reads ten pictures a second.
const STILL_MS = 1000; // Between pictures of a still table.
const PEEK_MS = 15000; // How long a tap lifts the dimming.
const SENDING_MS = 4000; // The computer has given this phone up by then.
const LOW_BATTERY = 0.2;
const TROUBLES = {
  0: `I cannot reach the computer. ${LOST}`,
  403: NOT_PAIRED,
  404: "The app is not using this camera just now. In the app, choose Use a phone.",
  409: "Another phone is the camera. Close its page, and this one takes over.",
};
const REFUSALS = {
  NotAllowedError: "The browser may not use the camera. Allow it in this site's settings, and try again.",
  NotFoundError: "This device has no camera. Scan the code with one that has.",
  NotReadableError: "Another app has the camera. Close that app, and try again.",
};
const NO_CAMERA = "This browser gives pages no camera. Open the code in Safari or Chrome, or use a camera app's address.";

const page = randomName();
const lens = new Lens($("video"));
const sensor = new MotionSensor();
let battery = null;
let peekUntil = 0;

const batteryIsLow = () => Boolean(battery) && !battery.charging && battery.level <= LOW_BATTERY;
const batteryPercent = () => Math.round(battery.level * 100);

function showLenses(isAiming, suggestsWide) {
  const { all, index, isWidest } = lens.lenses;
  const suggesting = isAiming && suggestsWide && !isWidest;
  $("wider").hidden = !suggesting;
  $("lens").hidden = !isAiming || all.length < 2;
  $("lens").className = suggesting ? "primary" : "";
  const words = `Try another lens (${index + 1} of ${all.length})`;
  if ($("lens").textContent !== words) $("lens").textContent = words; // Safari loses a tap on text that is replaced.
}

function show({ advice = "", ready = false, markers = [], playing = false, suggest_wide, trouble, lost }) {
  showLenses(!playing && !trouble, suggest_wide);
  $("reload").hidden = !lost;
  $("advice").textContent = advice || (playing ? "Watching the game." : "Connected.");
  $("advice").className = `slip ${trouble ? "bad" : ready || playing ? "good" : ""}`;
  $("battery").hidden = !batteryIsLow();
  if (batteryIsLow()) $("battery").textContent = `The battery is down to ${batteryPercent()} %. Plug me in.`;
  $("dimmer").hidden = !playing || batteryIsLow() || performance.now() < peekUntil;
  const canvas = $("markers");
  [canvas.width, canvas.height] = lens.videoSize.map((side) => side / 2);
  const pen = canvas.getContext("2d");
  Object.assign(pen, { fillStyle: "rgba(60, 230, 120, 0.6)", strokeStyle: "rgb(60, 230, 120)", lineWidth: 4 });
  for (const corners of markers) {
    pen.beginPath();
    for (const [x, y] of corners.map((corner) => lens.inVideo(corner))) pen.lineTo(x * canvas.width, y * canvas.height);
    pen.closePath();
    pen.fill();
    pen.stroke();
  }
}

async function send(motion) {
  const query = { page, motion, new: isNew(), ...(batteryIsLow() && { battery: batteryPercent() }) };
  const { status, bytes } = await request("POST", "/camera/picture", query, await lens.jpeg(), SENDING_MS);
  if (status === 200) {
    const guidance = parse(bytes);
    noteJoined();
    show(guidance);
    if (!guidance.playing || sensor.isStill) await lens.hold(guidance.playing, sensor.warmth);
  } else {
    if (status in TROUBLES) show({ advice: TROUBLES[status], trouble: true, lost: status === 0 });
    await sleep(RETRY_MS);
  }
}

async function film() {
  let sentAt = -Infinity;
  for (;;) {
    const now = performance.now();
    try {
      if (await lens.isFilming()) {
        const motion = sensor.look($("video"), now);
        if (motion !== "still" || now - sentAt >= STILL_MS) {
          sentAt = now;
          await send(motion);
        }
      }
    } catch (error) {
      show({ advice: REFUSALS[error.name] ?? "The camera has stopped. I will keep trying.", trouble: true });
      await sleep(RETRY_MS);
    }
    await sleep(now + LOOK_MS - performance.now());
  }
}

async function start() {
  $("start").disabled = true;
  try {
    await lens.open();
  } catch (error) {
    Object.assign($("refusal"), { textContent: REFUSALS[error.name] ?? NO_CAMERA, hidden: false });
    $("start").disabled = false;
    return;
  }
  remember("sessionStorage", "started", "yes");
  $("welcome").hidden = true;
  $("aiming").hidden = false;
  film();
}

stayAwake((isAwake) => ($("sleepy").hidden = isAwake));
navigator.getBattery?.().then((found) => (battery = found));
$("start").onclick = start;
$("lens").onclick = () => (lens.wantsNext = true);
$("dimmer").onclick = () => {
  peekUntil = performance.now() + PEEK_MS;
  $("dimmer").hidden = true;
};
if (remember("sessionStorage", "started")) start(); // Phones reload a page that has been asleep.

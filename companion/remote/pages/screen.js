// The tablet as screen: keep the app's picture up to date, and say when it is not.

import { $, LOST, NOT_PAIRED, RETRY_MS, isNew, noteJoined, randomName } from "/common.js";
import { remember, request, sleep, stayAwake, url } from "/common.js";
import { Outbox, sendKeys, sendTouches } from "/touch.js";
import { Speaker } from "/speaker.js";
import { TextBoxes } from "/typing.js";

const WATCHING_MS = 100; // Between a watcher's pictures, to leave the Wi-Fi and the computer to the players.
const DOWNLOAD_MS = 120000;
const SLIP_MS = 15000; // Long enough to read that a file has come, and to tap Save again.
const CONNECTING_MS = 4000; // A connection that has not been answered by then is made again.
const UNSHARED = "Still nothing? Tap Use a tablet on the computer.";
const TROUBLES = {
  0: ["Cut off", `The game is safe. Taps do nothing for now.\n${LOST}\n${UNSHARED}`],
  403: ["Not paired", NOT_PAIRED],
  404: ["Not sharing", "In the app on the computer, tap Use a tablet."],
  503: ["Full house", "Too many are watching already. This page joins when one of them leaves."],
};
const VEILED = ["No peeking", "Something secret is on the players' screen. It will not be long."];

const nameIn = (storage) => remember(storage, "name") ?? remember(storage, "name", randomName());
const client = `${nameIn("localStorage")}.${nameIn("sessionStorage")}`;
const canvas = $("picture");
const outbox = new Outbox(client, connect);
const boxes = new TextBoxes($("app"), canvas, outbox);
const speaker = new Speaker(client, outbox);
let events = null;
let state = null; // The computer's last word, or null while there is no connection.
let beat = 0; // The computer's last heartbeat.
let silence = null; // The timer that gives the connection up.
let slipTimer = null;
let drawn = { version: 0, sharp: 0 }; // Replaced on each connection, since a restarted app counts from 1 again.
let sentSize = null;
let fetching = false;
let downloading = false;

function showMessage(message, over = false) {
  $("message").hidden = !message;
  $("reload").hidden = message !== TROUBLES[0];
  $("message").classList.toggle("over", over);
  if (message) [$("headline").textContent, $("detail").textContent] = message;
}

function disconnect() {
  events?.close();
  clearTimeout(silence);
  [events, state] = [null, null];
}

// A dead link raises no error, so it is known by its silence.
function expectWord(withinMs) {
  clearTimeout(silence);
  silence = setTimeout(() => {
    showMessage(TROUBLES[0], true);
    connect();
  }, withinMs);
}

function connect() {
  disconnect();
  if (document.hidden) return;
  const query = { client, new: isNew() };
  const stream = (events = new EventSource(url("/screen/events", query)));
  [drawn, sentSize] = [{ version: 0, sharp: 0 }, null];
  expectWord(CONNECTING_MS);
  stream.addEventListener("beat", ({ data }) => {
    const heard = JSON.parse(data);
    beat = heard.beat;
    expectWord(heard.silenceMs);
  });
  stream.addEventListener("state", ({ data }) => update(JSON.parse(data)));
  stream.addEventListener("notice", ({ data }) => speaker.play(JSON.parse(data)));
  stream.onerror = async () => {
    stream.close();
    state = null;
    const { status } = await request("GET", "/screen/hello", query, undefined, CONNECTING_MS);
    if (events !== stream) return;
    if (status !== 200) showMessage(TROUBLES[status] ?? TROUBLES[0], status !== 403);
    clearTimeout(silence);
    await sleep(RETRY_MS);
    if (events === stream) connect();
  };
}

function update(news) {
  state = news;
  noteJoined();
  document.body.classList.toggle("watching", !state.seated);
  $("watching").hidden = state.seated;
  $("sit").hidden = !state.maySit;
  if (!state.seated) sentSize = null;
  if (state.veiled) showMessage(VEILED);
  else if (drawn.version && drawn.version === state.version) showMessage(null);
  sendSize();
  boxes.update(state.boxes, state.stamp);
  catchUp();
  download();
}

function sendSize() {
  const { width, height } = $("app").getBoundingClientRect();
  const size = { type: "size", width, height, density: devicePixelRatio };
  const isTheKeyboard = boxes.isTyping && width === sentSize?.width;
  if (state?.seated && width >= 1 && height >= 1 && !isTheKeyboard && JSON.stringify(size) !== JSON.stringify(sentSize)) {
    outbox.send((sentSize = size));
  }
  boxes.place();
}

// One fetch at a time: on slow Wi-Fi the pictures in between are never sent.
async function catchUp() {
  if (fetching) return;
  fetching = true;
  while (state && state.version > drawn.version) {
    const have = drawn;
    const query = { client, since: have.version, sharp: have.sharp };
    const { status, bytes } = await request("GET", "/screen/picture", query);
    if (status === 200) Object.assign(have, await draw(bytes).catch(() => ({ version: 0, sharp: 0 })));
    if (status !== 200 || !have.version) await sleep(RETRY_MS / 4);
    else if (state && !state.veiled) showMessage(null);
    if (!state?.seated) await sleep(WATCHING_MS);
  }
  fetching = false;
}

async function draw(bytes) {
  let at = 4 + new DataView(bytes).getUint32(0);
  const { version, size, shrink, patches } = JSON.parse(new TextDecoder().decode(bytes.slice(4, at)));
  const jpegs = patches.map((patch) => new Blob([bytes.slice(at, (at += patch.bytes))], { type: "image/jpeg" }));
  const images = await Promise.all(jpegs.map((jpeg) => createImageBitmap(jpeg)));
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  const pen = canvas.getContext("2d", { alpha: false });
  images.forEach((image, index) => {
    pen.drawImage(image, patches[index].x, patches[index].y, image.width * shrink, image.height * shrink);
    image.close();
  });
  boxes.place();
  canvas.dataset.version = version;
  return shrink === 1 ? { version, sharp: version } : { version };
}

async function download() {
  const [number, name] = Object.entries(state?.downloads ?? {})[0] ?? [];
  if (!number || downloading) return;
  downloading = true;
  const query = { client, name: number };
  const { status, bytes, type } = await request("GET", "/screen/download", query, undefined, DOWNLOAD_MS);
  if (status === 200) {
    URL.revokeObjectURL($("save").href);
    Object.assign($("save"), { href: URL.createObjectURL(new Blob([bytes], { type })), download: name });
    $("file-name").textContent = `${name} is in your downloads.`;
    $("file").hidden = false; // With its own button, for a browser that saves only during a tap.
    clearTimeout(slipTimer);
    slipTimer = setTimeout(hideSlip, SLIP_MS);
    $("save").click();
    while ((await request("DELETE", "/screen/download", query)).status === 0) await sleep(RETRY_MS);
  }
  await sleep(RETRY_MS);
  downloading = false;
  download();
}

const hideSlip = () => ($("file").hidden = true);
const seen = () => (state?.seated && drawn.version ? { version: drawn.version, beat } : null);
sendTouches($("app"), canvas, outbox, seen);
sendKeys(outbox, seen);
stayAwake();
$("sit").onclick = () => {
  if (!state?.taken || confirm("Another screen is playing. Take the game from it?")) {
    request("POST", "/screen/seat", { client });
  }
};
$("saved").onclick = hideSlip;
$("app").addEventListener("pointerdown", hideSlip);
new ResizeObserver(sendSize).observe($("app"));
addEventListener("focusout", () => setTimeout(sendSize));
addEventListener("online", connect);
// A hidden page lets its stream go, which frees the seat for the same code scanned into a new tab.
document.addEventListener("visibilitychange", connect);
connect();

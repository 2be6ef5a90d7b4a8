// What both pages need: the pairing secret, requests that carry it, and a screen that stays awake.

export const NOT_PAIRED = "This device is not paired. Scan the code that the app shows.";
export const RETRY_MS = 1000;
// A browser that has forgotten its exception for the certificate fails just as lost Wi-Fi does. Only a reload cures it.
export const LOST =
  "Is the computer awake, with its lid up and the app open? Is this the same Wi-Fi? If so, tap Reload.";
const PATIENCE_MS = 10000; // A request that lost Wi-Fi has cut off would otherwise hang for minutes.

export const $ = (id) => document.getElementById(id);
export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
export const randomName = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

// Read a stored value, after storing `value` if one is given. A browser that blocks storage remembers nothing.
export function remember(storage, name, value) {
  try {
    if (value !== undefined) window[storage].setItem(name, value);
    return window[storage].getItem(name);
  } catch {
    return value ?? null;
  }
}

const key = remember("localStorage", `key ${location.pathname}`, location.hash.slice(1) || undefined) ?? "";
addEventListener("hashchange", () => location.reload()); // A new code was scanned into this tab.

// The computer gives a device its old part, and closes a pairing code only for a new one.
let joinedWith = remember("localStorage", `joined ${location.pathname}`);
export const isNew = () => joinedWith !== key;
export function noteJoined() {
  if (isNew()) joinedWith = remember("localStorage", `joined ${location.pathname}`, key);
}
$("reload").onclick = () => location.reload();

export const url = (path, query) => `${path}?${new URLSearchParams({ key, ...query })}`;

// Gives the status and the body's bytes. The status is 0 if the computer did not answer.
export async function request(method, path, query, body, patienceMs = PATIENCE_MS) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), patienceMs);
  try {
    const response = await fetch(url(path, query), { method, body, signal: abort.signal });
    const { status, headers } = response;
    return { status, type: headers.get("Content-Type"), bytes: await response.arrayBuffer() };
  } catch {
    return { status: 0 };
  } finally {
    clearTimeout(timer);
  }
}

export const parse = (bytes) => JSON.parse(new TextDecoder().decode(bytes));

// A wake lock ends whenever the page is hidden, and Safari grants one only during a tap.
export function stayAwake(onChange = () => {}) {
  let lock = null;
  async function ask() {
    if (document.hidden || (lock && !lock.released)) return;
    lock = await navigator.wakeLock?.request("screen").catch(() => null);
    onChange(Boolean(lock));
  }
  document.addEventListener("visibilitychange", ask);
  addEventListener("pointerup", ask, true);
  ask();
}

// The app's sounds and its voice. Browsers allow both only after a tap, and forget it when the page is loaded again.

import { $, request } from "/common.js";

export class Speaker {
  constructor(client, outbox) {
    Object.assign(this, { client, outbox, audio: null, sounds: new Map(), missed: "" });
    if (navigator.audioSession) navigator.audioSession.type = "playback"; // Or an iPad's silent mode mutes the sounds.
    for (const name of ["pointerup", "touchend"]) addEventListener(name, (event) => this.unlock(event), true);
  }

  unlock({ target }) {
    if (this.audio?.state === "running") return;
    this.audio ??= new AudioContext();
    this.audio.resume();
    this.say(target === $("unmute") ? this.missed : ""); // Any other tap moves the game on, and the line is stale.
    this.missed = "";
    $("unmute").hidden = true;
  }

  play({ sound, say, number, hush }) {
    const spoken = () => this.outbox.send({ type: "spoken", number: Number(number) });
    if (hush !== undefined) window.speechSynthesis?.cancel();
    else if (!this.audio) {
      $("unmute").hidden = false;
      if (say) [this.missed] = [say, spoken()];
    } else if (say) this.say(say, spoken);
    else this.chime(sound);
  }

  say(sentence, done = () => {}) {
    if (!window.speechSynthesis) return done();
    const utterance = (this.saying = new SpeechSynthesisUtterance(sentence)); // Kept, or its events may never come.
    utterance.onend = utterance.onerror = done;
    utterance.lang = navigator.language.startsWith("en") ? navigator.language : "en-GB";
    // Safari calls every voice the default, joke voices too, so the language alone chooses best. A voice is named only
    // to avoid those that send their text to a server.
    const voices = speechSynthesis.getVoices().filter((voice) => voice.lang.startsWith("en"));
    const local = voices.filter((voice) => voice.localService);
    if (local.length && local.length < voices.length) utterance.voice = local.find((voice) => voice.default) ?? local[0];
    speechSynthesis.speak(utterance);
  }

  async chime(name) {
    if (!this.sounds.has(name)) {
      const { status, bytes } = await request("GET", "/screen/sound", { client: this.client, name });
      if (status !== 200) return;
      this.sounds.set(name, await this.audio.decodeAudioData(bytes));
    }
    const source = new AudioBufferSourceNode(this.audio, { buffer: this.sounds.get(name) });
    source.connect(this.audio.destination);
    source.start();
  }
}

// The app's sounds and its voice. Browsers allow both only after a first tap.

import { request } from "/common.js";

export class Speaker {
  constructor(client, outbox) {
    Object.assign(this, { client, outbox, audio: null, sounds: new Map() });
    for (const name of ["pointerup", "touchend"]) addEventListener(name, () => this.unlock(), true);
  }

  unlock() {
    if (this.audio?.state === "running") return;
    this.audio ??= new AudioContext();
    this.audio.resume();
    this.say("");
  }

  play({ sound, say, number, hush }) {
    if (hush !== undefined) window.speechSynthesis?.cancel();
    if (say) this.say(say, () => this.outbox.send({ type: "spoken", number: Number(number) }));
    if (sound && this.audio) this.chime(sound);
  }

  say(sentence, done = () => {}) {
    if (!window.speechSynthesis) return done();
    const utterance = (this.saying = new SpeechSynthesisUtterance(sentence)); // Kept, or its events may never come.
    utterance.onend = utterance.onerror = done;
    // Some voices send their text to a server. Take one that lives on the tablet, and its usual one if that does.
    const voices = speechSynthesis.getVoices().filter((voice) => voice.localService && voice.lang.startsWith("en"));
    const usual = voices.find((voice) => voice.default) ?? voices.find((voice) => voice.lang === navigator.language);
    utterance.voice = usual ?? voices[0] ?? null;
    utterance.lang = utterance.voice?.lang ?? "en";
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

/** Sound and the browser's notifications, for those who have asked for them. The choice stays in this browser. */

/** @param {"sound" | "notification"} kind */
export function isWanted(kind) {
  return localStorage.getItem(kind) === "on";
}

/** @type {AudioContext | undefined} */
let audio;

export function chime() {
  audio ??= new AudioContext();
  audio.resume();
  const [tone, volume, now] = [audio.createOscillator(), audio.createGain(), audio.currentTime];
  tone.frequency.setValueAtTime(660, now);
  tone.frequency.setValueAtTime(880, now + 0.09);
  volume.gain.setValueAtTime(0.15, now);
  volume.gain.exponentialRampToValueAtTime(0.001, now + 0.35);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(now + 0.35);
}

/**
 * @param {string} key the same in every tab, so that only one of them speaks up
 * @param {string} text
 * @param {string} address where a click on the notification leads
 */
export function alertOf(key, text, address) {
  if (localStorage.getItem("alerted") === key) return;
  localStorage.setItem("alerted", key);
  if (isWanted("sound")) chime();
  if (!isWanted("notification") || document.hasFocus() || globalThis.Notification?.permission !== "granted") return;
  try {
    new Notification("Plyhall", { body: text, tag: address, icon: "/static/logo.svg" }).onclick = () => {
      focus();
      if (location.pathname !== address) location.assign(address);
    };
  } catch {
    // Browsers on Android show none for a page.
  }
}

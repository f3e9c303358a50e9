/** Asks the server for JSON. A refusal becomes an error whose message can be shown as it is. */

import { _ } from "./i18n.js";

export class Refusal extends Error {
  status = 0;
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
export async function request(path, options) {
  const reply = await fetch(path, options).catch(() => undefined);
  if (reply?.ok) return reply;
  const { detail = _("The server cannot be reached.") } = (await reply?.json().catch(() => undefined)) ?? {};
  const sentence = detail.charAt(0).toUpperCase() + detail.slice(1) + (detail.endsWith(".") ? "" : ".");
  throw Object.assign(new Refusal(sentence), { status: reply?.status ?? 0 });
}

/**
 * @param {string} path
 * @param {object} body
 * @param {AbortSignal} [signal]
 */
export async function post(path, body, signal) {
  return (await request(path, { method: "POST", body: JSON.stringify(body), signal })).json();
}

/** @param {unknown} error anything but a refusal is a fault of the page, and is thrown on */
export function reason(error) {
  if (error instanceof Refusal) return error.message;
  throw error;
}

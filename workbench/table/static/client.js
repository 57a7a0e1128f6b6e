// Talks to the server. Addresses are relative, so each request carries the page's own link.

export class Refusal extends Error {}

export class OutOfReach extends Error {
  message = "The table is out of reach. Trying again…";
}

const PROXY_FAILURES = [502, 503, 504];

async function send(method, path, query) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== undefined);
  const response = await fetch(`${path}?${new URLSearchParams(given)}`, { method }).catch(() => null);
  if (!response || PROXY_FAILURES.includes(response.status)) throw new OutOfReach();
  if (response.status >= 500) throw new Refusal("That could not be done: the server's terminal says why.");
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

export const get = async (path, query = {}) => (await send("GET", path, query)).json();
export const post = (path, query = {}) => send("POST", path, query);
export const download = async (path, query = {}) => (await send("GET", path, query)).blob();

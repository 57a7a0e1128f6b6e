// Talks to the server. Addresses are relative, so each request carries the page's own link.

export class Refusal extends Error {}

async function send(method, path, query) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== undefined);
  const response = await fetch(`${path}?${new URLSearchParams(given)}`, { method });
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

export const get = async (path, query = {}) => (await send("GET", path, query)).json();
export const post = (path, query = {}) => send("POST", path, query);
export const download = async (path, query = {}) => (await send("GET", path, query)).blob();

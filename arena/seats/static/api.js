// Requests to this server.

/** `status` is 0 when the server could not be reached. */
export class Refused extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export async function call(token, method, path, { query = {}, body, signal } = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== undefined);
  let response, data;
  try {
    response = await fetch(`/api/${path}?${new URLSearchParams(given)}`, {
      method,
      signal,
      headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
    });
    data = await response.json();
  } catch {
    throw new Refused(0, "The server cannot be reached.");
  }
  if (!response.ok) throw new Refused(response.status, data.detail);
  return data;
}

export const pause = (seconds) => new Promise((resume) => setTimeout(resume, seconds * 1000));

/** The token after `#`, less what a chat program may have added to the link. */
export const tokenInLink = () => location.hash.match(/[\w-]+/)?.[0] ?? "";

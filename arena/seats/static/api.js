// Requests to this server.

/** `status` is 0 when the server could not be reached. */
const refused = (status, detail) => Object.assign(new Error(detail), { status });

export async function call(token, method, path, { query = {}, body, signal } = {}) {
  let response, data;
  try {
    response = await fetch(`/api/${path}?${new URLSearchParams(query)}`, {
      method,
      signal,
      headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
    });
    data = await response.json();
  } catch {
    throw refused(0, "The server cannot be reached.");
  }
  if (!response.ok) throw refused(response.status, data.detail);
  return data;
}

export const pause = (seconds) => new Promise((resume) => setTimeout(resume, seconds * 1000));

/** The token after `#`, less what a chat program may have added to the link. */
export const tokenInLink = () => location.hash.match(/[\w-]+/)?.[0] ?? "";

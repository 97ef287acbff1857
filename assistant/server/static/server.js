// Talking to the server. The token arrives after "#", which a browser sends nowhere, and leaves the address at once.

import { $ } from "./page.js";

const given = new URLSearchParams(location.hash.slice(1)).get("token");
if (given) {
  sessionStorage.setItem("token", given);
  history.replaceState(null, "", location.pathname);
}
const token = sessionStorage.getItem("token") ?? "";
addEventListener("hashchange", () => location.reload());

$("sign-in").onsubmit = (event) => {
  event.preventDefault();
  sessionStorage.setItem("token", $("token").value.trim());
  location.reload();
};

export async function request(path, body) {
  const response = await fetch(`api/${path}`, {
    headers: { Authorization: `Bearer ${token.replace(/[^!-~]/g, "")}` },
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  });
  $("sign-in").hidden = response.status !== 401;
  if (!response.ok) throw new Error((await response.json()).detail);
  return response;
}

export const read = async (path) => (await request(path)).json();

/** Wrap a handler so that its failure is shown and announced. */
export const reporting = (handler) => async (event) => {
  event?.preventDefault();
  try {
    await handler(event);
    $("problem").textContent = "";
  } catch (error) {
    $("problem").textContent = error instanceof TypeError ? "The server does not answer." : error.message;
  }
};

/** The first batch of each connection is the recent past. */
export function follow(onBatch, onLost) {
  const hex = [...new TextEncoder().encode(token)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const socket = new WebSocket(new URL("api/events", location.href.replace(/^http/, "ws")), ["operate", `token.${hex}`]);
  let first = true;
  socket.onmessage = (message) => {
    onBatch(JSON.parse(message.data), first);
    first = false;
  };
  socket.onclose = () => {
    onLost();
    setTimeout(() => follow(onBatch, onLost), 1000);
  };
}

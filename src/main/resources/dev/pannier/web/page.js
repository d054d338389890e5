// Keeps the page current, and takes actions in place. The page works without it.
"use strict";

const IDLE_MILLIS = 10000;
const EAGER_MILLIS = 1500;
let timer;
let eagerUntil = 0;

async function refresh() {
  try {
    const reply = await fetch(location.origin + location.pathname + location.search);
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
    const opened = [...document.querySelectorAll("details")].map((details) => details.open);
    fresh.querySelectorAll("details").forEach((details, index) => (details.open = opened[index] === true));
    const shown = document.querySelector("main");
    const next = fresh.querySelector("main");
    if (next.innerHTML !== shown.innerHTML && getSelection().isCollapsed) {
      shown.replaceWith(next);
    }
    document.title = fresh.title;
    document.getElementById("offline").hidden = true;
  } catch {
    document.getElementById("offline").hidden = false;
  }
  plan();
}

function plan() {
  clearTimeout(timer);
  timer = setTimeout(refresh, Date.now() < eagerUntil ? EAGER_MILLIS : IDLE_MILLIS);
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const button = form.querySelector("button");
  button.disabled = true;
  const action = location.origin + form.getAttribute("action");
  const reply = await fetch(action, { method: "POST", redirect: "manual" }).catch(() => null);
  if (reply?.type !== "opaqueredirect") {
    form.submit();
    return;
  }
  button.textContent = "Started";
  eagerUntil = Date.now() + IDLE_MILLIS;
  plan();
});

plan();

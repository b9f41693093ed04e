// The server renders and escapes everything. This keeps parts of the page fresh, and adds the keys.
"use strict";

const filter = document.getElementById("filter");
const outage = document.getElementById("outage");
const home = document.getElementById("home").href;
const troubles = new Map();

// replace keeps the focus, and each log where it was or at its end.
function replace(part, html) {
  const focused = part.contains(document.activeElement) && document.activeElement.id;
  const places = new Map([...part.querySelectorAll("pre[id]")].map((pre) =>
    [pre.id, { top: pre.scrollTop, left: pre.scrollLeft, atEnd: pre.scrollHeight - pre.scrollTop - pre.clientHeight < 4 }]));
  part.innerHTML = html;
  for (const pre of part.querySelectorAll("pre[id]")) {
    const { top = 0, left = 0, atEnd = true } = places.get(pre.id) ?? {};
    pre.scrollTo(left, atEnd && pre.classList.contains("log") ? pre.scrollHeight : top);
  }
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

function isBeingRead(part) {
  const selection = getSelection();
  return !selection.isCollapsed && selection.containsNode(part, true);
}

function live(part) {
  let shown, timer, turn = 0;
  async function refresh() {
    const mine = ++turn;
    clearTimeout(timer);
    try {
      const response = await fetch(part.dataset.live + location.search, { headers: { Accept: "text/html" } });
      const text = await response.text();
      if (mine !== turn) return;
      troubles.set(part, response.ok ? "" : text);
      if (response.ok && text !== shown && !isBeingRead(part)) replace(part, (shown = text));
    } catch {
      troubles.set(part, "The console does not answer, so this page is out of date. Start it again, and open its new address.");
    }
    outage.textContent = [...troubles.values()].find(Boolean) ?? "";
    outage.hidden = !outage.textContent;
    if (mine === turn && !document.hidden) timer = setTimeout(refresh, part.dataset.every);
  }
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  refresh();
  return refresh;
}

const refreshers = [...document.querySelectorAll("[data-live]")].map(live);
const rememberList = () => sessionStorage.setItem("list", location.search);

function move(by) {
  const links = [...document.querySelectorAll("a.job")];
  links[Math.max(0, Math.min(links.length - 1, links.indexOf(document.activeElement) + by))]?.focus();
}

if (filter) {
  rememberList();
  filter.addEventListener("input", () => {
    history.replaceState(null, "", "?" + new URLSearchParams(new FormData(filter.form)));
    rememberList();
    refreshers[0]();
  });
  filter.form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await refreshers[0]();
    move(1);
  });
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target === filter;
  const action = {
    "/": !isTyping && (() => (filter ? (filter.focus(), filter.select()) : location.assign(home + "#filter"))),
    j: filter && !isTyping && (() => move(1)),
    k: filter && !isTyping && (() => move(-1)),
    ArrowDown: filter && (() => move(1)),
    ArrowUp: filter && !isTyping && (() => move(-1)),
    Escape: !filter && (() => location.assign(home + (sessionStorage.getItem("list") ?? ""))),
  }[event.key];
  if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    action();
  }
});

// Asking the server, and telling the user when it refuses or cannot be reached.
(() => {
  const { url } = window.walkscope;
  const UNREACHABLE = "The Walkscope server does not answer. This page goes on when it is back.";
  const SIGNED_OUT = 401;
  const PASSING_FAULTS = [0, SIGNED_OUT, 429, 502, 503, 504];

  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  function tell(text, kind = "info", [label, act] = ["Close"]) {
    document.querySelector(".toast")?.remove();
    const button = make("button", { className: "text-button", onclick: act ?? (() => toast.remove()) }, label);
    const toast = make("div", { className: `toast notice notice-${kind}`, role: "alert" }, make("span", {}, text), button);
    document.body.append(toast);
    if (kind === "info") setTimeout(() => toast.remove(), 6000);
    return toast;
  }

  // An Error with the server's own sentence. A request that got no answer has the status 0.
  function refusal(status, body) {
    const isOutage = PASSING_FAULTS.includes(status);
    const message = body?.error ?? (isOutage ? UNREACHABLE : `The server refused this (status ${status}).`);
    return Object.assign(new Error(message), { status, isOutage });
  }

  // An outage has one message, however many requests meet it, until one succeeds.
  function complain({ message, status, isOutage }) {
    if (document.querySelector(".is-outage span")?.textContent === message) return;
    const signIn = status === SIGNED_OUT ? ["Sign in", () => location.reload()] : undefined;
    tell(message, "error", signIn).classList.toggle("is-outage", Boolean(isOutage));
  }

  async function ask(path, options) {
    const response = await fetch(url(path), options).catch(() => null);
    if (!response?.ok) throw refusal(response?.status ?? 0, await response?.json().catch(() => null));
    document.querySelector(".is-outage")?.remove();
    return response;
  }

  Object.assign(window.walkscope, { make, tell, refusal, complain, ask });
})();
